#include "model/compose/style.h"

#include "base/statistics.h"
#include "base/toml_entry.h"
#include "model/compose/steering.h"
#include "model/melody/melody_networks.h"
#include "model/weights/shipped_files.h"

namespace tarrean {
namespace {

std::optional<double> median_level(const std::vector<Outline>& outlines, int Conditions::*level) {
  std::vector<double> levels;
  for (const Outline& outline : outlines) {
    for (const Conditions& bar : outline.bars) levels.push_back(bar.*level);
  }
  return levels.empty() ? std::nullopt : std::optional(median(std::move(levels)));
}

PlayableModel shipped_model(std::string_view file) {
  return PlayableModel(decode_model(shipped_weights(file), file, Unpack::on_use), file, /*shipped=*/true);
}

}  // namespace

std::bitset<part_count> Style::written_parts() const {
  if (arrangement) return arrangement->written_parts();
  std::bitset<part_count> parts;
  for (int part = 0; part < part_count; ++part) parts[part] = info.parts[part];
  return parts;
}

PlayableModel::PlayableModel(ModelFile file, std::string_view name, bool shipped) {
  Style style{.shipped = shipped};
  if (file.network == NetworkKind::gru) {
    style.melody_networks = std::make_shared<const MelodyNetworks>(file.weights);
  } else {
    style.weights = std::make_shared<const EngineWeights>(file.sizes, file.weights);
  }
  for (StyleInfo& info : file.styles) {
    Style& added = styles_.emplace_back(style);
    added.info = std::move(info);
    added.usual_energy = median_level(added.info.outlines, &Conditions::energy);
    added.usual_register = median_level(added.info.outlines, &Conditions::pitch_register);
    if (!added.info.arrangement.empty())
      added.arrangement = read_arrangement(Entry::parse(added.info.arrangement, name));
  }
}

const Style& PlayableModel::style(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Style& style : styles_) names.push_back(style.info.name);
  return styles_[index_of_style(names, name)];
}

std::shared_ptr<const Style> shipped_style(std::string_view name) {
  // Each is unpacked when first asked for, and kept.
  const auto lasting = [](const Style& style) {
    return std::shared_ptr<const Style>(std::shared_ptr<void>(), &style);
  };
  const std::string_view file = shipped_file_of(name);
  if (file == shipped_song_file) {
    static const PlayableModel& song = *new PlayableModel(shipped_model(file));
    return lasting(song.style(name));
  }
  static const PlayableModel& others = *new PlayableModel(shipped_model(file));
  return lasting(others.style(name));
}

double resting_tempo(const Style& style) { return style.info.tempo; }

}  // namespace tarrean
