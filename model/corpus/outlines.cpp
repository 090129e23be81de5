#include "model/corpus/outlines.h"

#include <algorithm>
#include <cmath>

#include "model/passage/harmony.h"
#include "model/passage/labels.h"
#include "model/passage/part_outlines.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

constexpr double most_outlines = 240;
constexpr std::size_t longest_outline = 96;  // bars

/// From its first whole bar with a pitch in it, if it keeps one metre and hardly rests.
std::optional<Passage> as_piece(const Passage& passage, const StyleInfo& style, std::size_t fewest_bars) {
  const auto has_pitch = [&](const GridBar& bar) {
    return std::ranges::any_of(notes_between(passage.notes, bar.onset, bar.end()), &GridNote::pitched);
  };
  std::size_t first = has_pickup(passage);
  while (first < passage.bars.size() && !has_pitch(passage.bars[first])) ++first;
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

std::vector<Outline> outlines_of(const StyleInfo& style, std::span<const Selection> selections,
                                 std::size_t fewest_bars) {
  double shares = 0;
  for (const Selection& selection : selections)
    shares += selection.style_slot == style.slot ? selection.share : 0;
  std::vector<Outline> outlines;
  for (const Selection& selection : selections) {
    if (selection.style_slot != style.slot) continue;
    std::vector<const Passage*> order;
    for (const Passage& passage : selection.passages[training]) order.push_back(&passage);
    std::ranges::sort(order, {}, [&](const Passage* passage) {
      return mix(passage - selection.passages[training].data(), 1);
    });
    const std::size_t enough =
        outlines.size() + std::size_t(std::ceil(most_outlines * selection.share / shares));
    for (auto next = order.begin(); next != order.end() && outlines.size() < enough; ++next) {
      const std::optional<Passage> piece = as_piece(**next, style, fewest_bars);
      if (!piece) continue;
      const BarShape shape = piece->bars[piece->bars.size() / 2].shape;
      outlines.push_back({*std::ranges::find(style.metres, shape, BarShape::of), label_bars(*piece, 0)});
      outline_parts(*piece, outlines.back().bars);
    }
  }
  return outlines;
}

}  // namespace

std::vector<Outline> learn_outlines(const StyleInfo& style, std::span<const Selection> selections) {
  constexpr std::size_t enough = 8;
  std::vector<Outline> outlines = outlines_of(style, selections, 16);
  return outlines.size() >= enough ? outlines : outlines_of(style, selections, 8);
}

}  // namespace tarrean
