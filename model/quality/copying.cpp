#include "model/quality/copying.h"

#include <algorithm>
#include <numeric>

#include "model/measure/figures.h"

namespace tarrean {

CopyFinder::CopyFinder(const std::vector<std::span<const GridNote>>& known) {
  for (const auto notes : known) {
    const std::vector<std::uint64_t> steps = figures(top_line(notes), 2);
    steps_.insert(steps_.end(), steps.begin(), steps.end());
    steps_.push_back(0);
  }
  suffixes_.resize(steps_.size());
  std::iota(suffixes_.begin(), suffixes_.end(), 0);
  std::ranges::sort(suffixes_, std::ranges::lexicographical_compare,
                    [&](std::size_t start) { return from(start); });
}

std::span<const std::uint64_t> CopyFinder::from(std::size_t start) const {
  return std::span(steps_).subspan(start, std::min<std::size_t>(longest_sought - 1, steps_.size() - start));
}

int CopyFinder::longest_copy(std::span<const GridNote> notes) const {
  const std::vector<std::uint64_t> steps = figures(top_line(notes), 2);
  std::ptrdiff_t longest = 0;
  for (std::size_t first = 0; first < steps.size(); ++first) {
    const auto rest = std::span(steps).subspan(first);
    const auto shared_with = [&](std::size_t start) {
      return std::ranges::mismatch(rest, from(start)).in1 - rest.begin();
    };
    // The longest match is next to where `rest` would be sorted in.
    const auto after = std::ranges::partition_point(suffixes_, [&](std::size_t start) {
      return std::ranges::lexicographical_compare(from(start), rest);
    });
    if (after != suffixes_.end()) longest = std::max(longest, shared_with(*after));
    if (after != suffixes_.begin()) longest = std::max(longest, shared_with(*(after - 1)));
  }
  return static_cast<int>(longest) + 1;
}

}  // namespace tarrean
