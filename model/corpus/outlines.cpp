#include "model/corpus/outlines.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "model/passage/harmony.h"
#include "model/passage/labels.h"
#include "model/passage/part_outlines.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

constexpr double most_outlines = 200;
constexpr std::size_t longest_outline = 96;  // bars

/// From its first whole bar with a pitch in it, less all but the end of a long introduction, if it keeps one
/// metre and hardly rests.
std::optional<Passage> as_piece(const Passage& passage, const StyleInfo& style, std::size_t fewest_bars) {
  const auto has_pitch = [&](const GridBar& bar) {
    return std::ranges::any_of(notes_between(passage.notes, bar.onset, bar.end()), &GridNote::pitched);
  };
  std::size_t first = has_pickup(passage);
  while (first < passage.bars.size() && !has_pitch(passage.bars[first])) ++first;
  const auto melody = std::ranges::find(passage.notes, Part::lead, &GridNote::part);
  while (melody != passage.notes.end() && first + 4 + fewest_bars <= passage.bars.size() &&
         melody->onset >= passage.bars[first + 7].onset)
    first += 4;
  const std::size_t last = std::min(passage.bars.size(), first + longest_outline);
  if (last - first < fewest_bars) return std::nullopt;
  const BarShape shape = passage.bars[(first + last) / 2].shape;
  const auto regular =
      std::count_if(passage.bars.begin() + first, passage.bars.begin() + last,
                    [&](const GridBar& bar) { return bar.shape == shape && has_pitch(bar); });
  if (10 * std::size_t(regular) < 9 * (last - first) ||
      std::ranges::count(style.metres, shape, BarShape::of) == 0)
    return std::nullopt;
  return passage.slice(first, last);
}

/// By which a piece is known again when a style also takes it over other drums.
std::vector<int> opening_notes(const Passage& piece) {
  std::vector<int> notes;
  for (const GridNote& note : notes_between(piece.notes, 0, piece.bars[7].end())) {
    if (note.pitched()) notes.push_back(128 * note.onset + note.pitch);
  }
  return notes;
}

Outline outline_of(const Passage& piece, const StyleInfo& style) {
  const BarShape shape = piece.bars[piece.bars.size() / 2].shape;
  Outline outline{*std::ranges::find(style.metres, shape, BarShape::of), label_bars(piece, 0),
                  backing_of(piece, shape)};
  outline_parts(piece, outline.bars);
  const int opening = piece.bars[std::min(piece.bars.size(), Outline::opening_bars) - 1].end();
  outline.brightness = brightness(class_weights(notes_between(piece.notes, 0, opening)));
  return outline;
}

/// How well a small network can fill an outline. What holds a fugue together is in its pitches, and what is
/// left of it gives aimless music. An accompanied tune over steady figures and moving chords survives.
double clarity_of(const Outline& outline) {
  constexpr int lead = int(Part::lead), pitched = ~(1 << int(Part::drums)), lowest_tune = 60;
  const std::size_t bars = std::min(outline.bars.size(), Outline::opening_bars);
  const std::size_t beats = BarShape::of(outline.metre).beats();
  double figures = 0, kept = 0, tune = 0, roots = 0;
  for (std::size_t i = 0; i < bars; ++i) {
    const Conditions& bar = outline.bars[i];
    const std::bitset<part_count> parts = bar.parts & pitched;
    for (int part = 0; part < part_count; ++part) {
      figures += parts[part];
      kept +=
          parts[part] && (bar.likeness[part] == Likeness::exact || bar.outlines[part].kept != Kept::nothing);
    }
    const bool repeats = bar.likeness[lead] == Likeness::exact;
    tune += parts[lead] && parts.count() > 1 &&
            (repeats ? bar.bars_back > 1 : bar.outlines[lead].height >= lowest_tune);
    std::set<int> lately;  // the roots that open the last eight bars
    for (std::size_t j = i - std::min<std::size_t>(i, 7); j <= i; ++j)
      lately.insert(root_of(outline.backing.beats[j * beats].chord));
    roots += std::min(double(lately.size() - 1) / 2, 1.0);
  }
  return 2 * std::min(kept / figures, 0.7) + (tune + roots) / double(bars);
}

/// The clearest `count`. Each competes with those of its mode and density, so that the controls keep their
/// reach.
std::vector<Outline> clearest(std::vector<Outline> outlines, std::size_t count) {
  std::map<std::pair<bool, int>, std::multimap<double, std::size_t, std::greater<>>> kinds;
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    const std::vector<Conditions>& bars = outlines[i].bars;
    int energy = 0;
    for (const Conditions& bar : bars) energy += bar.energy;
    kinds[{bars[0].minor, energy / (3 * int(bars.size()))}].emplace(clarity_of(outlines[i]), i);
  }
  std::multimap<double, std::size_t> places;  // by the share of its kind that is clearer
  for (const auto& [kind, ranked] : kinds) {
    for (double place = 0.5; const auto& [clarity, i] : ranked)
      places.emplace(place++ / double(ranked.size()), i);
  }
  std::vector<Outline> chosen;
  for (auto next = places.begin(); next != places.end() && chosen.size() < count; ++next)
    chosen.push_back(std::move(outlines[next->second]));
  return chosen;
}

std::vector<Outline> outlines_of(const StyleInfo& style, std::span<const Selection> selections,
                                 double share_kept, std::size_t fewest_bars) {
  double shares = 0;
  for (const Selection& selection : selections)
    shares += selection.style_slot == style.slot ? selection.share : 0;
  std::vector<Outline> outlines;
  std::set<std::vector<int>> openings;
  for (const Selection& selection : selections) {
    if (selection.style_slot != style.slot) continue;
    std::vector<const Passage*> order;
    for (const Passage& passage : selection.passages[training]) order.push_back(&passage);
    std::ranges::sort(order, {}, [&](const Passage* passage) {
      return mix(passage - selection.passages[training].data(), 1);
    });
    const auto enough = std::size_t(std::ceil(most_outlines * selection.share / shares));
    std::vector<Outline> found;
    for (auto next = order.begin(); next != order.end() && share_kept * double(found.size()) < double(enough);
         ++next) {
      const std::optional<Passage> piece = as_piece(**next, style, fewest_bars);
      if (piece && openings.insert(opening_notes(*piece)).second) found.push_back(outline_of(*piece, style));
    }
    // A few pieces are all kept, and of more, the less clear are left out even if there is room.
    const auto clear = std::size_t(std::max(share_kept, 2.0 / 3) * double(found.size()));
    const std::size_t count = std::min(enough, std::max<std::size_t>(24, clear));
    std::ranges::move(clearest(std::move(found), count), std::back_inserter(outlines));
  }
  // Without figures, as in a hymn, the harmony follows the melody. Under another one it would force leaps.
  for (Outline& outline : outlines) {
    if (outline.backing.rhythms.empty()) outline.backing = {};
  }
  return outlines;
}

}  // namespace

std::vector<Outline> learn_outlines(const StyleInfo& style, std::span<const Selection> selections,
                                    std::optional<double> clearest_share) {
  const double share_kept = clearest_share.value_or(0.5);
  constexpr std::size_t enough = 8;
  std::vector<Outline> outlines = outlines_of(style, selections, share_kept, 16);
  return outlines.size() >= enough ? outlines : outlines_of(style, selections, share_kept, 8);
}

}  // namespace tarrean
