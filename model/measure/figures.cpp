#include "model/measure/figures.h"

#include <unordered_map>

#include "model/words/random.h"

namespace tarrean {

std::vector<GridNote> top_line(std::span<const GridNote> notes) {
  std::vector<GridNote> line;
  for (const GridNote& note : notes) {
    if (!note.pitched()) continue;
    if (line.empty() || line.back().onset != note.onset) line.push_back(note);
    if (note.pitch > line.back().pitch) line.back() = note;
  }
  return line;
}

std::vector<std::uint64_t> figures(std::span<const GridNote> line, int length) {
  std::vector<std::uint64_t> hashes;
  for (std::size_t first = 0; first + length <= line.size(); ++first) {
    std::uint64_t hash = 0;
    for (std::size_t i = first + 1; i < first + length; ++i) {
      hash = mix(hash,
                 256 * std::int64_t{line[i].onset - line[i - 1].onset} + line[i].pitch - line[i - 1].pitch);
    }
    hashes.push_back(hash);
  }
  return hashes;
}

double recurrence(std::span<const GridNote> notes) {
  const std::vector<GridNote> line = top_line(notes);
  const std::vector<std::uint64_t> hashes = figures(line, 6);
  std::unordered_map<std::uint64_t, int> last_heard;
  int recurring = 0;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    const auto [entry, is_new] = last_heard.try_emplace(hashes[i], line[i].onset);
    recurring += !is_new && line[i].onset - entry->second <= 64 * pulses_a_quarter;
    entry->second = line[i].onset;
  }
  return hashes.empty() ? 0 : recurring / double(hashes.size());
}

}  // namespace tarrean
