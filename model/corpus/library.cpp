#include "model/corpus/library.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_map>

#include "model/corpus/analysis.h"
#include "model/corpus/score_folder.h"
#include "model/measure/figures.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

namespace fs = std::filesystem;

/// The programs of the highest part, the lowest and the busiest, for lead, bass and chords.
std::array<int, part_count> programs_of(const Score& score) {
  struct Tally {
    double pitches = 0, notes = 0;
  };
  std::map<int, Tally> tallies;
  for (const Score::Note& note : score.notes) {
    const Score::Part& part = score.parts[note.part];
    if (part.drums) continue;
    Tally& tally = tallies[std::clamp(part.program, 0, 127)];
    tally = {tally.pitches + note.pitch, tally.notes + 1};
  }
  if (tallies.empty()) return {};
  const auto [low, high] = std::ranges::minmax_element(
      tallies, {}, [](auto& entry) { return entry.second.pitches / entry.second.notes; });
  const auto busiest = std::ranges::max_element(tallies, {}, [](auto& entry) { return entry.second.notes; });
  return {high->first, low->first, busiest->first, 0};
}

std::vector<Piece> read_pieces(const fs::path& path, std::size_t folder, bool sung_only) {
  const char* needed = sung_only ? "two bars with lyrics" : "two bars of music";
  return gather_scores<Piece>(path, needed, [&](Score& score) -> std::optional<Piece> {
    std::erase_if(score.notes, [&](auto& note) { return sung_only && !score.parts[note.part].sung; });
    if (score.notes.empty()) return std::nullopt;
    Piece piece{folder, passages_of(score), programs_of(score)};
    if (piece.passages.empty()) return std::nullopt;
    return piece;
  });
}

/// The distinct ten-note figures of the melody.
std::vector<std::uint64_t> fingerprint(const Piece& piece) {
  std::vector<std::uint64_t> all;
  for (const Passage& passage : piece.passages) {
    std::vector<GridNote> melody;
    std::ranges::copy_if(passage.notes, std::back_inserter(melody),
                         [](auto& n) { return n.part == Part::lead; });
    std::ranges::copy(figures(melody, 10), std::back_inserter(all));
  }
  std::ranges::sort(all);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

/// Drops reprints, and gives each remaining piece the number of its composition.
std::vector<std::size_t> group_by_composition(std::vector<Piece>& pieces) {
  std::unordered_map<std::uint64_t, std::size_t> first_heard_in;
  std::vector<Piece> kept;
  std::vector<std::size_t> compositions;
  for (Piece& piece : pieces) {
    const std::vector<std::uint64_t> print = fingerprint(piece);
    std::map<std::size_t, double> shared{{kept.size(), 0}};
    for (const std::uint64_t figure : print) {
      const auto found = first_heard_in.find(figure);
      if (found != first_heard_in.end()) shared[found->second] += 1 / double(print.size());
    }
    const auto [relative, share] =
        *std::ranges::max_element(shared, {}, [](auto& entry) { return entry.second; });
    if (share > 0.6 && kept[relative].folder == piece.folder) continue;
    compositions.push_back(share > 0.15 ? compositions[relative] : kept.size());
    for (const std::uint64_t figure : print) first_heard_in.try_emplace(figure, kept.size());
    kept.push_back(std::move(piece));
  }
  pieces = std::move(kept);
  return compositions;
}

void assign_splits(std::vector<Piece>& pieces, const std::vector<std::size_t>& compositions) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (compositions[i] == i) order.push_back(i);
  }
  std::ranges::sort(order, {}, [](std::size_t index) { return mix(index, 0); });
  const std::size_t tested = order.size() < 200 ? 0 : order.size() / 25;
  const std::size_t validated =
      order.size() < 2 ? 0 : std::max<std::size_t>(1, order.size() / (tested ? 25 : 10));
  for (std::size_t i = 0; i < validated + tested; ++i)
    pieces[order[i]].split = i < validated ? validation : test;
  for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].split = pieces[compositions[i]].split;
}

}  // namespace

std::vector<Piece> read_library(const std::vector<fs::path>& folders, const std::vector<bool>& sung_only) {
  std::vector<Piece> pieces;
  for (std::size_t folder = 0; folder < folders.size(); ++folder) {
    const std::size_t before = pieces.size();
    std::ranges::move(read_pieces(folders[folder], folder, !sung_only.empty() && sung_only[folder]),
                      std::back_inserter(pieces));
    fmt::print(stderr, "read {} pieces from {}\n", pieces.size() - before, folders[folder].string());
  }
  const std::size_t with_copies = pieces.size();
  assign_splits(pieces, group_by_composition(pieces));
  if (pieces.size() < with_copies)
    fmt::print(stderr, "left out {} second copies\n", with_copies - pieces.size());
  return pieces;
}

}  // namespace tarrean
