#include "model/corpus/swing.h"

#include <cmath>

#include "base/statistics.h"
#include "model/words/setting.h"

namespace tarrean {

std::optional<int> Swing::place_of(double pulses, double reach) const {
  const int first = pair * int(pulses / pair);
  if (std::abs(pulses - first - late) > reach) return std::nullopt;
  return first + int(std::lround(late));
}

std::optional<Swing> swing_of(const Score& score) {
  for (const int pair : {pulses_a_quarter, pulses_a_quarter / 2}) {
    std::vector<double> firsts, seconds;
    for (const Score::Note& note : score.notes) {
      const double share = std::remainder(note.onset * pulses_a_quarter / pair, 1);
      if (std::abs(share) < 0.15) firsts.push_back(share);
      // Short of three quarters, which is a dotted rhythm.
      if (share > 0.42 || share < -0.28) seconds.push_back(share < 0 ? share + 1 : share);
    }
    if (firsts.empty() || 10 * seconds.size() < score.notes.size()) continue;
    const double usual = median(seconds), spread = quantile(seconds, 0.75) - quantile(seconds, 0.25);
    // A player who drags is late on the beat too. Onsets that ignore the beat have a spread of 0.15.
    if (usual - std::max(0.0, median(firsts)) > 0.555 && spread < 0.1) return Swing{pair, usual * pair};
  }
  return std::nullopt;
}

}  // namespace tarrean
