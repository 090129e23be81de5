#include "model/train/elements/sets/pianists.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/user_error.h"
#include "model/score/read_scores.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

BySplit<PlayedPiece> split_pieces(std::map<std::string, PlayedPiece> pieces,
                                  const std::filesystem::path& folder) {
  BySplit<PlayedPiece> splits;
  for (std::size_t rank = 0; auto& [name, piece] : pieces) {
    std::erase_if(piece, [](const PlayedOnsets& played) {
      return played.onsets.empty() || played.onsets.back() - played.onsets.front() < excerpt_seconds;
    });
    if (!piece.empty()) splits[split_of_piece(rank++)].push_back(std::move(piece));
  }
  if (splits[test].empty()) throw UserError("{}: holds fewer than four pieces of 40 s", folder.string());
  return splits;
}

/// Empty unless the table and the score agree about the number of beats.
PlayedPiece play_mazurka(const Score& score, const DataTable& table) {
  constexpr std::size_t first_pianist = 3;
  if (score.notes.empty() || table.rows() < 2) return {};
  const double pickup_gap = 3 - score.bars.front().length;
  const double first_beat = table.number(0, table.column("beat_number")) - pickup_gap;
  if (std::abs(score.notes.back().onset - first_beat - double(table.rows() - 1)) >= 3) return {};
  PlayedPiece piece;
  for (std::size_t pianist = first_pianist; pianist < table.columns(); ++pianist) {
    const std::vector<double> beats = table.numbers(pianist);
    std::vector<PlayedNote> notes;
    for (const Score::Note& note : score.notes)
      notes.push_back({time_of_place(beats, note.onset - first_beat)});
    piece.push_back(performance_of(std::move(notes), beats));
  }
  return piece;
}

}  // namespace

BySplit<PlayedPiece> read_mazurkas(const std::filesystem::path& data) {
  const std::filesystem::path folder = set_folder(data, "mazurkabl");
  std::map<std::string, PlayedPiece> pieces;
  for (const auto& file : files_ending(folder / "xml_scores", ".xml")) {
    const std::string name = lower_case(file.stem().string()), opus = name.substr(name.find_last_of('a') + 1);
    const auto times = folder / "beat_time" / ("M" + opus + "beat_time.csv");
    if (exists(times)) pieces[opus] = play_mazurka(read_scores(file).at(0), DataTable(times, ',', true));
  }
  return split_pieces(std::move(pieces), folder);
}

BySplit<PlayedPiece> read_asap(const std::filesystem::path& data) {
  const std::filesystem::path folder = set_folder(data, "asap-chopin");
  const DataTable index(folder / "metadata.csv", ',', true);
  std::map<std::string, PlayedPiece> pieces;
  for (std::size_t row = 0; row < index.rows(); ++row) {
    const auto cell = [&](std::string_view name) { return index.text(row, index.column(name)); };
    const DataTable beats(folder / cell("performance_annotations"), '\t', false);
    pieces[cell("title")].push_back(
        performance_of(played_notes(read_scores(folder / cell("midi_performance")).at(0)), beats.numbers(0)));
  }
  return split_pieces(std::move(pieces), folder);
}

std::vector<PlayedOnsets> excerpts_of(const std::vector<PlayedPiece>& pieces, int count) {
  std::vector<PlayedOnsets> excerpts(count);
  for (std::size_t index = 0; index < excerpts.size(); ++index) {
    Random random(index);
    const PlayedOnsets& whole = random.pick(pieces[index % pieces.size()]);
    const double start = random.between(whole.onsets.front(), whole.onsets.back() - excerpt_seconds);
    const auto inside = [&](double time) { return time >= start && time < start + excerpt_seconds; };
    for (std::size_t i = 0; i < whole.onsets.size(); ++i) {
      if (!inside(whole.onsets[i])) continue;
      excerpts[index].onsets.push_back(whole.onsets[i] - start);
      excerpts[index].strengths.push_back(whole.strengths[i]);
    }
    for (const double beat : whole.beats) {
      if (inside(beat)) excerpts[index].beats.push_back(beat - start);
    }
  }
  return excerpts;
}

}  // namespace tarrean
