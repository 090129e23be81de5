#include "model/train/elements/sets/rhythms.h"

#include <algorithm>
#include <cmath>

#include "base/user_error.h"
#include "model/corpus/bar_lines.h"
#include "model/score/read_scores.h"
#include "model/words/setting.h"

namespace tarrean {
namespace {

bool is_long_enough(const Rhythm& rhythm) {
  return rhythm.notes.size() >= 100 && rhythm.notes.back().place - rhythm.notes.front().place >= 16;
}

void check_rhythms(const BySplit<Rhythm>& splits, const std::filesystem::path& folder) {
  if (splits[training].empty() || splits[validation].empty()) {
    throw UserError("{}: holds too few pieces to train on and to hold out", folder.string());
  }
}

}  // namespace

Rhythm rhythm_of(const Score& score) {
  const std::vector<Score::Bar> bars = heard_bars(score);
  if (bars.empty()) return {};
  const BarShape usual = BarShape::of(bars[bars.size() / 2].metre);
  Rhythm rhythm{.beats_a_bar = usual.beats(), .compound = usual.compound};
  auto note = score.notes.begin();
  double beats_before = 0;
  for (const Score::Bar& bar : bars) {
    const double beat = double(BarShape::of(bar.metre).beat_length()) / pulses_a_quarter;
    const double pickup_gap = &bar == bars.data() ? std::max(0.0, bar.metre.quarters() - bar.length) : 0;
    for (; note != score.notes.end() && note->onset < bar.onset + bar.length - 0.001; ++note) {
      rhythm.notes.push_back(
          {float(beats_before + (note->onset - bar.onset + pickup_gap) / beat), 1, note->pitch});
    }
    beats_before += std::ceil((bar.length + pickup_gap) / beat - 0.01);
  }
  return rhythm;
}

BySplit<Rhythm> read_groove(const std::filesystem::path& data) {
  const std::filesystem::path folder = set_folder(data, "groove");
  const DataTable index(folder / "info.csv", ',', true);
  BySplit<Rhythm> splits;
  for (std::size_t row = 0; row < index.rows(); ++row) {
    const auto cell = [&](std::string_view name) { return index.text(row, index.column(name)); };
    if (cell("beat_type") != "beat" || cell("time_signature") != "4-4") continue;
    Rhythm rhythm{.played_beat = 60 / std::clamp(index.number(row, index.column("bpm")), 20.0, 400.0)};
    const std::vector<Score> scores = read_scores(folder / cell("midi_filename"));
    for (const Score::Note& note : scores.at(0).notes) {
      rhythm.notes.push_back({float(note.onset), float(note.velocity) / 127, note.pitch});
    }
    const Split split = cell("split") == "train" ? training : cell("split") == "test" ? test : validation;
    if (is_long_enough(rhythm)) splits[split].push_back(std::move(rhythm));
  }
  check_rhythms(splits, folder);
  return splits;
}

BySplit<Rhythm> read_free_scores(const std::filesystem::path& data) {
  std::vector<std::filesystem::path> files = files_ending(set_folder(data, "mutopia"), ".mid");
  std::ranges::copy(files_ending(set_folder(data, "openscore-lieder"), ".mxl"), std::back_inserter(files));
  std::erase_if(files, [&](const auto& file) {
    return file.lexically_relative(data).string().find("Chopin") != std::string::npos;
  });
  std::vector<Rhythm> rhythms(files.size());
  for_each_score(files, [&](const Score& score, std::size_t index) { rhythms[index] = rhythm_of(score); });
  BySplit<Rhythm> splits;
  for (std::size_t rank = 0; Rhythm & rhythm : rhythms) {
    // The pianists are the test.
    if (is_long_enough(rhythm))
      splits[split_of_piece(rank++) == validation ? validation : training].push_back(std::move(rhythm));
  }
  check_rhythms(splits, data);
  return splits;
}

}  // namespace tarrean
