#include "model/corpus/bar_lines.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "model/words/setting.h"

namespace tarrean {
namespace {

constexpr double slack = 0.02;  // quarter notes

/// Long notes, low notes and the bass drum favour strong beats.
double accent(const Score& score, const Score::Note& note) {
  if (score.parts[note.part].drums) return note.pitch == 35 || note.pitch == 36 || note.pitch == 49 ? 1 : 0;
  return std::min(note.duration, 4.0) * (note.pitch < 50 ? 2 : 1);
}

/// Grows as bars of `length` that begin at `first` each hold fewer pitch classes.
double harmonic_unity(const Score& score, std::span<const Score::Note> notes, double first, double length) {
  std::map<long, std::array<double, 12>> bars;
  for (const Score::Note& note : notes) {
    if (score.parts[note.part].drums) continue;
    // By its middle, so that a chord that is struck just ahead of its bar counts for that bar.
    const double held = std::min(note.duration, length);
    bars[std::lround(std::floor((note.onset + held / 2 - first) / length))][note.pitch % 12] += held;
  }
  double unity = 0;
  for (const auto& [bar, weights] : bars) {
    for (const double weight : weights) unity += weight * weight;
  }
  return unity;
}

/// How far the first true downbeat in [from, to) lies after `from`, in quarter notes.
double find_downbeat(const Score& score, double from, double to, Metre metre) {
  const BarShape shape = BarShape::of(metre);
  const int slots = shape.length / pulses_a_sixteenth;
  const int slots_a_beat = shape.beat_length() / pulses_a_sixteenth;
  std::vector<double> accents(slots), kicks(slots);
  const std::span notes(std::ranges::lower_bound(score.notes, from, {}, &Score::Note::onset),
                        std::ranges::lower_bound(score.notes, to, {}, &Score::Note::onset));
  const auto is_stroke = [&](const Score::Note& note) { return score.parts[note.part].drums; };
  for (const Score::Note& note : notes) {
    const long slot = std::lround(4 * (note.onset - from)) % slots;
    accents[slot] += accent(score, note);
    if (is_stroke(note)) kicks[slot] += accent(score, note);
  }
  const double last_onset = notes.empty() ? from : notes.back().onset;
  const auto fit = [&](int shift) {
    double sum = 2 * accents[shift];
    for (int slot = 0; slot < slots; slot += slots_a_beat) sum += 0.5 * accents[(shift + slot) % slots];
    if (shape.beats() % 2 == 0) sum += 0.5 * accents[(shift + slots / 2) % slots];
    // Pieces mostly end on a downbeat, and most files have their bar lines right.
    if (std::lround(4 * (last_onset - from)) % slots == shift) sum *= 1.1;
    return shift == 0 ? 1.15 * sum : sum;
  };
  int best = 0;
  for (int shift = 1; shift < slots; ++shift) {
    if (fit(shift) > fit(best)) best = shift;
  }
  if (best == 0 || std::ranges::none_of(notes, is_stroke)) return best / 4.0;
  // A band may stress any beat, as reggae does the third, so its bass drum and its harmony must both agree.
  const auto unity = [&](int shift) {
    return harmonic_unity(score, notes, from + shift / 4.0, metre.quarters());
  };
  return kicks[best] >= kicks[0] && unity(best) > 1.02 * unity(0) ? best / 4.0 : 0;
}

std::vector<Score::Bar> rebarred(const Score& score) {
  std::vector<Score::Bar> bars;
  for (auto first = score.bars.begin(); first != score.bars.end();) {
    const Metre metre = first->metre;
    const auto last = std::find_if(first, score.bars.end(), [&](auto& bar) { return bar.metre != metre; });
    const double to = (last - 1)->onset + (last - 1)->length;
    const bool enough = last - first >= 4 && metre.quarters() <= 16;
    const double pickup = enough ? find_downbeat(score, first->onset, to, metre) : 0;
    if (pickup > 0) bars.push_back({first->onset, pickup, metre});
    for (double onset = first->onset + pickup; onset < to - slack; onset += metre.quarters()) {
      const double room = last == score.bars.end() ? metre.quarters() : to - onset;
      bars.push_back({onset, std::min(metre.quarters(), room), metre});
    }
    first = last;
  }
  return bars;
}

}  // namespace

std::vector<Score::Bar> heard_bars(const Score& score) {
  std::vector<Score::Bar> bars;
  for (const Score::Bar& bar : score.bars_written ? score.bars : rebarred(score)) {
    if (bar.length < slack) continue;
    if (bars.size() > 1 && bars.back().length + bar.length < bars.back().metre.quarters() + slack) {
      bars.back().length += bar.length;
    } else {
      bars.push_back(bar);
    }
  }
  return bars;
}

}  // namespace tarrean
