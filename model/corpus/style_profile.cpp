#include "model/corpus/style_profile.h"

#include <algorithm>
#include <map>

#include "base/statistics.h"
#include "base/toml_entry.h"
#include "model/compose/arrangement.h"
#include "model/corpus/outlines.h"
#include "model/passage/labels.h"

namespace tarrean {
namespace {

/// A few like pieces span little, and a control must still be heard: so it is `least` levels wide or more.
LevelRange usual_range(const std::vector<double>& levels, double least, int count) {
  const double low = quantile(levels, 0.03), high = quantile(levels, 0.97),
               width = std::max(least, high - low);
  const double from = std::clamp((low + high - width) / 2, 0.0, count - 1 - width);
  return {from, from + width};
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
      if (piece.programs[part])
        votes[*piece.programs[part]] +=
            int(std::ranges::count(style.takes, piece.folder, &Recipe::Take::set));
    }
    programs[part] = static_cast<int>(std::ranges::max_element(votes) - votes.begin());
  }
  std::ranges::copy(style.programs, programs.begin());
  return programs;
}

std::vector<DrumFeel> some_feels(const Recipe::Style& style, const std::vector<Piece>& pieces) {
  constexpr std::size_t most = 48;
  std::vector<DrumFeel> all, some;
  for (const Piece& piece : pieces) {
    const auto drums = [&](const Recipe::Take& take) {
      return take.drums_from.value_or(take.set) == piece.folder;
    };
    if (piece.feel && piece.split == training && std::ranges::any_of(style.takes, drums))
      all.push_back(*piece.feel);
  }
  for (std::size_t i = 0; i < all.size(); i += 1 + all.size() / most) some.push_back(all[i]);
  return some;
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
                 .programs = commonest_programs(style, pieces),
                 .energy = style.energy.value_or(usual_range(energies, 8, energy_levels)),
                 .pitch_register = style.pitch_register.value_or(usual_range(registers, 6, register_levels)),
                 .tension = style.tension.value_or(usual_range(tensions, 5, tension_levels)),
                 .sustained = style.sustained,
                 .arrangement = style.arrangement};
  info.temperature = style.temperature.value_or(info.temperature);
  info.top_p = style.top_p.value_or(info.top_p);
  // A part that hardly ever plays is a slip of the analysis, such as the low notes of a lone melody.
  for (int part = 0; part < part_count; ++part) info.parts[part] = 20 * notes[part] > std::ranges::max(notes);
  if (!info.arrangement.empty()) {
    const auto heard = read_arrangement(Entry::parse(info.arrangement, style.name)).heard_parts();
    for (int part = 0; part < part_count; ++part) info.parts[part] = heard[part];
  }
  if (info.has_drums()) info.feels = some_feels(style, pieces);
  if (info.arrangement.empty() && !info.is_melody_alone())
    info.outlines = learn_outlines(info, selections, style.clearest_share);
  return info;
}

}  // namespace tarrean
