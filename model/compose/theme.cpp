#include "model/compose/theme.h"

#include <algorithm>
#include <map>

#include "base/user_error.h"
#include "model/compose/grammar.h"
#include "model/corpus/analysis.h"
#include "model/corpus/roles.h"
#include "model/measure/harmony.h"
#include "model/score/read_scores.h"
#include "model/words/chord.h"

namespace tarrean {
namespace {

constexpr int most_played_bars = 16, most_written_bars = 8;
constexpr std::size_t fewest_theme_notes = 3;

bool is_lead(const GridNote& note) { return note.part == Part::lead; }

/// Bars of one metre, with no chords, up to the last note's.
void lay_bars(Passage& passage, Metre metre) {
  const BarShape shape = BarShape::of(metre);
  passage.bars.clear();
  while (passage.length() <= passage.notes.back().onset) {
    passage.bars.push_back({passage.length(), shape, 100, std::vector<int>(shape.beats(), no_chord)});
  }
}

double share_in_scale(const Passage& passage, int transposition, bool minor) {
  const std::bitset<12> scale = scale_under(no_chord, minor);
  const auto inside = [&](const GridNote& note) { return scale[pitch_class(note.pitch - transposition)]; };
  return double(std::ranges::count_if(passage.notes, inside)) / double(passage.notes.size());
}

/// A few notes say little to a key profile, so the scale that holds them counts for more.
std::shared_ptr<const Theme> in_home_key(Passage passage, Metre metre) {
  const ClassWeights weights = class_weights(passage.notes);
  double best = -1e9;
  int transposition = 0;
  for (int key = 0; key < 24; ++key) {
    const bool minor = key >= 12;
    const int shift = nearest_transposition(key - home_tonic(minor));
    const double fit = key_fit(weights, key % 12, minor) + 4 * share_in_scale(passage, shift, minor) +
                       0.1 * (pitch_class(passage.notes.back().pitch - key) == 0);
    if (fit <= best) continue;
    best = fit;
    passage.minor = minor;
    transposition = shift;
  }
  for (GridNote& note : passage.notes) note.pitch = grammar::within_range(note.pitch, note.part);
  passage.transpose(-transposition);
  return std::make_shared<const Theme>(Theme{std::move(passage), metre, transposition});
}

/// The same degree of the other mode's scale: C major's E becomes A minor's C.
int in_other_mode(int pitch, bool to_minor) {
  constexpr std::array down{3, 3, 3, 3, 4, 3, 3, 3, 3, 4, 3, 4}, up{4, 3, 3, 3, 3, 4, 3, 4, 3, 3, 3, 3};
  return to_minor ? pitch - down[pitch_class(pitch)] : pitch + up[pitch_class(pitch)];
}

}  // namespace

std::shared_ptr<const Theme> theme_from(std::span<const ComposedNote> played, Metre metre) {
  const std::int64_t end = std::int64_t{most_played_bars} * BarShape::of(metre).length;
  const auto pulses = [](Ticks ticks) {
    return (ticks.count + grid_step.count / 2) / grid_step.count * pulses_a_sixteenth;
  };
  std::map<int, GridNote> top;
  for (const ComposedNote& note : played) {
    const std::int64_t onset = std::max<std::int64_t>(0, pulses(note.onset));
    if (onset >= end) continue;
    const auto length =
        std::clamp<std::int64_t>(pulses(note.duration), pulses_a_sixteenth, note_lengths.back());
    const GridNote placed{int(onset), int(length), note.pitch};
    GridNote& kept = top.try_emplace(placed.onset, placed).first->second;
    if (placed.pitch > kept.pitch) kept = placed;
  }
  if (top.size() < fewest_theme_notes) return nullptr;
  Passage passage;
  for (const auto& [onset, note] : top) {
    if (!passage.notes.empty()) {
      GridNote& before = passage.notes.back();
      before.length = std::min(before.length, onset - before.onset);
    }
    passage.notes.push_back(note);
  }
  lay_bars(passage, metre);
  // A first note that came just before a bar line was meant to be on it.
  const std::size_t first = passage.notes.front().onset / passage.bars.front().shape.length;
  return in_home_key(passage.slice(first, passage.bars.size()), metre);
}

std::shared_ptr<const Theme> load_theme(const std::filesystem::path& score) {
  for (const Score& piece : read_scores(score)) {
    Passage whole = assign_roles(quantise(piece), piece.parts);
    std::erase_if(whole.notes, [](const GridNote& note) { return !note.pitched(); });
    const auto lead = std::ranges::find_if(whole.notes, is_lead);
    if (lead == whole.notes.end()) continue;
    const auto bar = std::ranges::upper_bound(whole.bars, lead->onset, {}, &GridBar::onset) - 1;
    const bool pickup = 2 * (lead->onset - bar->onset) >= bar->shape.length;
    const std::size_t first = bar - whole.bars.begin();
    Passage passage = whole.slice(first, std::min(whole.bars.size(), first + pickup + most_written_bars));
    const std::size_t melody_notes = std::ranges::count_if(passage.notes, is_lead);
    if (melody_notes < fewest_theme_notes) continue;
    if (2 * melody_notes < passage.notes.size()) infer_chords(passage);
    const Metre metre = metre_for(bar->shape);
    return in_home_key(std::move(passage), metre.quarters() >= 1 ? metre : Metre{});
  }
  throw UserError("{}: a theme needs a melody of three notes or more", score.string());
}

Passage adapt_theme(const Theme& theme, Metre metre, bool minor, std::optional<int> fixed) {
  Passage passage = theme.passage;
  const bool keeps_pitch = fixed && share_in_scale(passage, *fixed - theme.transposition, minor) == 1;
  const bool changes_mode = !keeps_pitch && minor != passage.minor;
  if (keeps_pitch) passage.transpose(theme.transposition - *fixed);
  for (GridNote& note : passage.notes) {
    note.pitch =
        grammar::within_range(changes_mode ? in_other_mode(note.pitch, minor) : note.pitch, note.part);
  }
  passage.minor = minor;
  passage.tidy();
  const auto fits = [&](const GridBar& bar) { return bar.shape == BarShape::of(metre); };
  if (changes_mode || !std::ranges::all_of(passage.bars, fits)) lay_bars(passage, metre);
  return passage;
}

}  // namespace tarrean
