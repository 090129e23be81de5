#include "model/corpus/quantise.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"
#include "model/corpus/bar_lines.h"
#include "model/corpus/swing.h"
#include "model/words/chord.h"

namespace tarrean {
namespace {

constexpr int longest_bar = 12 * pulses_a_quarter;

int nearest_multiple(double pulses, int step) { return step * static_cast<int>(std::lround(pulses / step)); }

/// The nearer of a straight and a triplet grid; the triplet must win by `margin` pulses.
int snap(double pulses, int straight, int triplet, double margin) {
  const int a = nearest_multiple(pulses, straight), b = nearest_multiple(pulses, triplet);
  return std::abs(pulses - b) + margin < std::abs(pulses - a) ? b : a;
}

/// Whether a person played it, so that fine positions are slips of timing and not rhythm.
bool is_played(const Score& score) {
  const auto off_grid = std::ranges::count_if(score.notes, [](const Score::Note& note) {
    const double pulses = note.onset * pulses_a_quarter;
    return std::abs(pulses - snap(pulses, 3, 4, 0)) > 0.1;
  });
  return !score.bars_written && 3 * std::size_t(off_grid) > score.notes.size();
}

std::vector<double> usual_velocities(const Score& score) {
  std::vector<std::vector<double>> velocities(score.parts.size());
  for (const Score::Note& note : score.notes) {
    if (note.velocity > 0) velocities[note.part].push_back(note.velocity);
  }
  std::vector<double> usual;
  for (auto& part : velocities) usual.push_back(median(std::move(part)));
  return usual;
}

int velocity_level(int velocity, double usual) {
  if (velocity == 0) return usual_velocity;
  return std::clamp(usual_velocity + int(std::lround((velocity - usual) / 12)), 0, velocity_levels - 1);
}

/// The last of `events` at or before `onset`, or null.
template <class Event>
const Event* in_force(const std::vector<Event>& events, double onset) {
  const auto after = std::ranges::upper_bound(events, onset + 0.01, {}, &Event::onset);
  return after == events.begin() ? nullptr : &*(after - 1);
}

/// Appends one bar, or several where a cadenza or unmetred music is longer than any bar.
void add_bars(const Score& score, BarShape shape, double score_onset, std::vector<GridBar>& bars) {
  const int most = shape.length > longest_bar ? 4 * shape.beat_length() : longest_bar;
  for (int done = 0; done < shape.length; done += most) {
    GridBar bar{bars.empty() ? 0 : bars.back().end(), {std::min(most, shape.length - done), shape.compound}};
    const auto time_at = [&](int pulse) { return score_onset + double(done + pulse) / pulses_a_quarter; };
    if (const auto* tempo = in_force(score.tempos, std::max(0.0, time_at(0)))) {
      bar.tempo = tempo->quarters_a_minute;
    }
    for (int beat = 0; beat < bar.shape.beats(); ++beat) {
      const auto* symbol = in_force(score.chords, time_at(bar.shape.beat(beat).onset));
      bar.chords.push_back(symbol ? parse_chord(symbol->name) : no_chord);
    }
    bars.push_back(std::move(bar));
  }
}

}  // namespace

GridScore quantise(const Score& score) {
  const bool played = is_played(score);
  const std::optional<Swing> swing = score.bars_written ? std::nullopt : swing_of(score);
  const std::vector<double> usual = usual_velocities(score);
  const std::vector<Score::Bar> bars = heard_bars(score);
  GridScore grid;
  int off_grid = 0;
  auto note = score.notes.begin();
  for (const Score::Bar& bar : bars) {
    BarShape shape = BarShape::of(bar.metre);
    const int length = std::max(pulses_a_sixteenth, nearest_multiple(bar.length * pulses_a_quarter, 6));
    const bool first = &bar == &bars.front(), last = &bar == &bars.back();
    shape.length = first || last ? std::max(shape.length, length) : length;
    const double score_onset = bar.onset - (first ? double(shape.length - length) / pulses_a_quarter : 0);
    const int onset = grid.bars.empty() ? 0 : grid.bars.back().end();
    add_bars(score, shape, score_onset, grid.bars);

    for (; note != score.notes.end() && note->onset < bar.onset + bar.length - 0.001; ++note) {
      const double pulses = (note->onset - score_onset) * pulses_a_quarter;
      const bool drum = score.parts[note->part].drums;
      const double held = std::clamp<double>(note->duration * pulses_a_quarter, 2, note_lengths.back());
      const auto swung =
          swing ? swing->place_of(note->onset * pulses_a_quarter, played ? 2.5 : 0.5) : std::nullopt;
      const int position = swung    ? nearest_multiple(*swung - score_onset * pulses_a_quarter, 1)
                           : played ? snap(pulses, 6, 8, 1.5)
                                    : snap(pulses, 3, 4, 0.1);
      const GridNote placed{onset + position, drum ? pulses_a_sixteenth : int(std::lround(held)),
                            std::clamp(note->pitch, 0, 127), drum ? Part::drums : Part::chords,
                            velocity_level(note->velocity, usual[note->part])};
      grid.notes.push_back({placed, note->part});
      off_grid += std::abs(pulses - snap(pulses, 6, 8, 0)) > 1 && played && !swung;
    }
  }
  grid.on_grid = 1 - double(off_grid) / double(std::max<std::size_t>(1, grid.notes.size()));
  std::erase_if(grid.notes, [&](auto& placed) { return placed.onset >= grid.bars.back().end(); });
  std::ranges::stable_sort(grid.notes, comes_before);
  return grid;
}

}  // namespace tarrean
