#include "model/score/written/written_bar.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace tarrean {
namespace {

/// Quarters. Exporters round the lengths of tuplets to their own grid.
constexpr double onset_slack = 0.02;

/// Adds notes in order of onset, and lengthens a note instead where a tie leads on from it.
class TieMerger {
 public:
  explicit TieMerger(std::vector<Score::Note>& notes) : notes_(notes) {}

  void add(const WrittenBar::Note& note) {
    std::size_t index = notes_.size();
    if (const auto tie = tie_into(note); tie != open_.end()) {
      index = tie->second;
      notes_[index].duration = note.onset + note.duration - notes_[index].onset;
      open_.erase(tie);
    } else {
      notes_.push_back(note);
    }
    if (note.tied_on) open_.emplace(Tie{note.part, note.pitch, note.onset + note.duration}, index);
  }

 private:
  using Tie = std::tuple<int, int, double>;  // part, pitch, where its note ends
  using Ties = std::multimap<Tie, std::size_t>;

  Ties::iterator tie_into(const WrittenBar::Note& note) {
    // The notes of a written-out arpeggio are tied to its chord across a gap.
    const double gap = note.tied_back ? 4 : onset_slack;
    auto tie = open_.upper_bound({note.part, note.pitch, note.onset + onset_slack});
    if (tie == open_.begin() || (--tie)->first < Tie{note.part, note.pitch, note.onset - gap})
      return open_.end();
    return notes_[tie->second].onset < note.onset ? tie : open_.end();
  }

  std::vector<Score::Note>& notes_;
  Ties open_;
};

/// The tempo on the page as each bar begins; 0 before the first mark.
std::vector<double> opening_tempos(std::span<const WrittenBar> bars) {
  std::vector<double> tempos{0};
  for (const WrittenBar& bar : bars) {
    Score::Tempo latest{0, tempos.back()};
    for (const Score::Tempo& tempo : bar.tempos) {
      if (tempo.onset >= latest.onset) latest = tempo;
    }
    tempos.push_back(latest.quarters_a_minute);
  }
  return tempos;
}

template <class Mark>
void add_shifted(const std::vector<Mark>& marks, double start, std::vector<Mark>& all) {
  for (const Mark& mark : marks) all.emplace_back(mark).onset += start;
}

}  // namespace

std::vector<std::size_t> playing_order(std::span<const WrittenBar> bars, Allowance& allowance) {
  std::vector<RepeatSigns> signs(bars.size());
  std::ranges::transform(bars, signs.begin(), &WrittenBar::signs);
  return playing_order(std::span<const RepeatSigns>(signs), allowance);
}

void apply_dynamics(std::span<WrittenBar> bars) {
  std::map<std::pair<int, double>, int> levels;  // by part and time
  double start = 0;
  for (WrittenBar& bar : bars) {
    for (const auto& mark : bar.dynamics) levels[{mark.part, start + mark.onset}] = mark.velocity;
    for (WrittenBar::Note& note : bar.notes) {
      auto level = levels.upper_bound({note.part, start + note.onset + onset_slack});
      if (note.velocity == 0 && level != levels.begin() && (--level)->first.first == note.part) {
        note.velocity = level->second;
      }
    }
    start += bar.length;
  }
}

std::vector<Score::Bar> perform(std::span<const WrittenBar> bars, std::span<const std::size_t> order,
                                Allowance& allowance, Score& score) {
  double start = 0;
  std::vector<Score::Bar> played;
  std::vector<WrittenBar::Note> notes;
  TieMerger merger(score.notes);
  const std::vector<double> tempos = opening_tempos(bars);
  double tempo = 0;
  for (const std::size_t index : order) {
    const WrittenBar& bar = bars[index];
    allowance.spend(bar.notes.size() + bar.tempos.size() + bar.chords.size());
    notes.clear();
    add_shifted(bar.notes, start, notes);
    // Of two voices in unison, the one that is marked as tied takes the tie.
    std::ranges::stable_sort(notes, {}, [](const WrittenBar::Note& note) {
      return std::pair(std::rint(note.onset * 1e6), !note.tied_back);
    });
    for (const WrittenBar::Note& note : notes) merger.add(note);
    // A repeat goes back to the tempo that its first bar had.
    if (tempos[index] != tempo && tempos[index] > 0) score.tempos.push_back({start, tempos[index]});
    tempo = tempos[index + 1];
    add_shifted(bar.tempos, start, score.tempos);
    add_shifted(bar.chords, start, score.chords);
    if (bar.length > 0) played.push_back({start, bar.length, bar.metre});
    start = checked_quarters(start + bar.length);
  }
  return played;
}

}  // namespace tarrean
