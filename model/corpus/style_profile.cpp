#include "model/corpus/style_profile.h"

#include <algorithm>
#include <map>

#include "model/corpus/labels.h"
#include "model/measure/statistics.h"

namespace tarrean {
namespace {

LevelRange usual_range(const std::vector<double>& levels) {
  return {quantile(levels, 0.03), quantile(levels, 0.97)};
}

/// About one entry for each tenth of the bars, so that a draw follows the corpus.
std::vector<Metre> usual_metres(const std::map<std::pair<int, int>, int>& bars, std::size_t total) {
  std::vector<Metre> metres;
  for (const auto& [metre, count] : bars) {
    const Metre written{metre.first, metre.second};
    if (written.quarters() >= 1) metres.insert(metres.end(), 10 * std::size_t(count) / total, written);
  }
  return metres.empty() ? std::vector<Metre>{{4, 4}} : metres;
}

std::array<int, part_count> commonest_programs(const Recipe::Style& style, const std::vector<Piece>& pieces) {
  std::array<int, part_count> programs{};
  for (int part = 0; part < part_count; ++part) {
    std::array<int, 128> votes{};
    for (const Piece& piece : pieces) {
      votes[piece.programs[part]] += int(std::ranges::count(style.takes, piece.folder, &Recipe::Take::set));
    }
    programs[part] = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  }
  return programs;
}

}  // namespace

StyleInfo profile_style(const Recipe::Style& style, std::span<const Selection> selections,
                        const std::vector<Piece>& pieces) {
  std::vector<double> tempos, energies, registers, tensions;
  std::map<std::pair<int, int>, int> bars;
  std::array<std::size_t, part_count> notes{};
  for (const Selection& selection : selections) {
    for (const Passage& passage : selection.passages[training]) {
      for (const GridNote& note : passage.notes) ++notes[static_cast<int>(note.part)];
      for (const GridBar& bar : passage.bars) {
        tempos.push_back(bar.tempo);
        const Metre metre = metre_for(bar.shape);
        ++bars[{metre.count, metre.unit}];
      }
      for (const Conditions& label : label_bars(passage, style.slot)) {
        energies.push_back(label.energy);
        registers.push_back(label.pitch_register);
        tensions.push_back(label.tension);
      }
    }
  }
  StyleInfo info{.name = style.name,
                 .slot = style.slot,
                 .tempo = style.tempo.value_or(std::clamp(median(tempos), 40.0, 200.0)),
                 .metres = style.metres.empty() ? usual_metres(bars, tempos.size()) : style.metres,
                 .programs = style.programs.value_or(commonest_programs(style, pieces)),
                 .energy = style.energy.value_or(usual_range(energies)),
                 .pitch_register = style.pitch_register.value_or(usual_range(registers)),
                 .tension = style.tension.value_or(usual_range(tensions)),
                 .sustained = style.sustained};
  // A part that hardly ever plays is a slip of the analysis, such as the low notes of a lone melody.
  for (int part = 0; part < part_count; ++part) info.parts[part] = 20 * notes[part] > std::ranges::max(notes);
  return info;
}

}  // namespace tarrean
