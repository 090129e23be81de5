#include "model/host/load.h"

#include <algorithm>
#include <map>

#include "base/platform/files.h"
#include "base/platform/mutex.h"
#include "base/user_error.h"
#include "model/corpus/analysis.h"
#include "model/corpus/roles.h"
#include "model/score/read_scores.h"
#include "model/weights/shipped_files.h"

namespace tarrean {

StyleSource find_style(const std::string& name_or_path) {
  if (std::filesystem::is_regular_file(name_or_path)) return {name_or_path, {}};
  constexpr std::string_view separator = ".safetensors#";
  if (const auto at = name_or_path.rfind(separator); at != std::string::npos) {
    return {name_or_path.substr(0, at + separator.size() - 1), name_or_path.substr(at + separator.size())};
  }
  if (name_or_path.find_first_of("./") != std::string::npos) return {name_or_path, {}};
  return {{}, name_or_path};
}

ModelFile read_model(const StyleSource& source) {
  if (!source.file.empty()) return decode_model(read_file(source.file, most_tensor_file_bytes), source.file);
  const std::string_view name = shipped_file_of(source.style);
  return decode_model(shipped_weights(name), name);
}

std::shared_ptr<const Style> load_style(const std::string& name_or_path) {
  const StyleSource source = find_style(name_or_path);
  if (source.file.empty()) return shipped_style(source.style);
  // The time of writing tells a model from the one that training has since put in its place.
  using Version = std::pair<std::string, std::filesystem::file_time_type>;
  static Mutex mutex;
  static std::map<Version, std::weak_ptr<const PlayableModel>> loaded;
  std::error_code reported_on_reading;
  const Version version{source.file, std::filesystem::last_write_time(source.file, reported_on_reading)};

  const std::scoped_lock lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const PlayableModel> model = loaded[version].lock();
  if (!model) {
    const std::string bytes = read_file(source.file, most_tensor_file_bytes);
    loaded[version] = model =
        std::make_shared<const PlayableModel>(decode_model(bytes, source.file, Unpack::on_use), source.file);
  }
  return {model, &model->style(source.style)};
}

std::shared_ptr<const Theme> load_theme(const std::filesystem::path& score) {
  constexpr std::size_t most_bars = 8;
  const auto is_lead = [](const GridNote& note) { return note.part == Part::lead; };
  for (const Score& piece : read_scores(score)) {
    Passage whole = assign_roles(quantise(piece), piece.parts).piece;
    std::erase_if(whole.notes, [](const GridNote& note) { return !note.pitched(); });
    const auto lead = std::ranges::find_if(whole.notes, is_lead);
    if (lead == whole.notes.end()) continue;
    const auto bar = std::ranges::upper_bound(whole.bars, lead->onset, {}, &GridBar::onset) - 1;
    const bool pickup = 2 * (lead->onset - bar->onset) >= bar->shape.length;
    const std::size_t first = bar - whole.bars.begin();
    Passage passage = whole.slice(first, std::min(whole.bars.size(), first + pickup + most_bars));
    if (std::size_t(std::ranges::count_if(passage.notes, is_lead)) < fewest_theme_notes) continue;
    if (is_accompanied(passage)) infer_chords(passage);
    const Metre metre = metre_for(bar->shape);
    return theme_in_home_key(std::move(passage), metre.quarters() >= 1 ? metre : Metre{});
  }
  throw UserError("{}: a theme needs a melody of three notes or more", score.string());
}

}  // namespace tarrean
