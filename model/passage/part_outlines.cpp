#include "model/passage/part_outlines.h"

#include <algorithm>
#include <utility>

namespace tarrean {
namespace {

using Figure = std::vector<GridNote>;  // one part's bar, timed from the bar line

Figure figure_of(const Passage& passage, const GridBar& bar, Part part) {
  Figure figure;
  for (GridNote note : notes_between(passage.notes, bar.onset, bar.end())) {
    note.onset -= bar.onset;
    if (note.part == part) figure.push_back(note);
  }
  return figure;
}

Kept kept_of(const Figure& now, const Figure& then) {
  if (!std::ranges::equal(now, then, {}, &GridNote::onset, &GridNote::onset)) return Kept::nothing;
  if (std::ranges::equal(now, then, {}, &GridNote::pitch, &GridNote::pitch)) return Kept::pitches;
  Kept kept = Kept::intervals;
  for (std::size_t top = 0, i = 1; i < now.size(); ++i) {
    const std::size_t from = now[i].onset != now[i - 1].onset ? std::exchange(top, i) : i - 1;
    kept = std::min(kept, kept_by(now[i].pitch - now[from].pitch, then[i].pitch - then[from].pitch));
  }
  return kept;
}

std::uint8_t height_of(const Figure& figure) {
  int sum = 0, count = 0, onset = -1;
  for (const GridNote& note : figure) {
    if (std::exchange(onset, note.onset) == note.onset) continue;
    sum += note.pitch;
    ++count;
  }
  return std::uint8_t(std::clamp(2 * ((sum + count) / std::max(1, 2 * count)), 2, 126));
}

}  // namespace

void outline_parts(const Passage& passage, std::span<Conditions> labels) {
  for (int bar = 0; bar < std::ssize(labels); ++bar) {
    Conditions& label = labels[bar];
    for (int part = 0; part < part_count; ++part) {
      if (!label.may_outline(part)) continue;
      const Figure figure = figure_of(passage, passage.bars[bar], Part(part));
      label.outlines[part].height = height_of(figure);
      if (label.bars_back > 0)
        label.outlines[part].kept =
            kept_of(figure, figure_of(passage, passage.bars[bar - label.bars_back], Part(part)));
    }
  }
}

}  // namespace tarrean
