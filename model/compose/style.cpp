#include "model/compose/style.h"

#include <filesystem>
#include <map>
#include <mutex>

#include "model/compose/steering.h"

namespace tarrean {
namespace {

struct LoadedModel {
  EngineWeights weights;
  std::vector<StyleInfo> styles;
};

std::shared_ptr<const LoadedModel> load_model(const std::string& file) {
  // The time of writing tells a model from the one that training has since put in its place.
  using Version = std::pair<std::string, std::filesystem::file_time_type>;
  static std::mutex mutex;
  static std::map<Version, std::weak_ptr<const LoadedModel>> loaded;
  std::error_code reported_on_reading;
  const Version version{file, std::filesystem::last_write_time(file, reported_on_reading)};

  const std::scoped_lock lock(mutex);
  std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
  if (auto model = loaded[version].lock()) return model;
  ModelFile stored = read_model(file);
  auto model = std::make_shared<const LoadedModel>(
      LoadedModel{{stored.sizes, stored.weights}, std::move(stored.styles)});
  loaded[version] = model;
  return model;
}

}  // namespace

std::shared_ptr<const Style> load_style(const std::string& name_or_path) {
  const StyleSource source = find_style(name_or_path);
  const auto model = load_model(source.file);
  return std::make_shared<const Style>(
      Style{{model, &model->weights}, style_named(model->styles, source.style)});
}

double resting_tempo(const Style& style) { return style.info.tempo; }

}  // namespace tarrean
