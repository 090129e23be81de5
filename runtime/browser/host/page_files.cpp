#include "runtime/browser/host/page_files.h"

#include <deque>

#include "base/embedded_file.h"
#include "base/platform/files.h"
#include "base/text.h"
#include "base/toml_entry.h"

namespace tarrean {
namespace {

std::deque<std::string> shipped_storage;
std::vector<EmbeddedFile> shipped;
std::map<std::string, std::string> own_texts;
std::map<std::string, std::shared_ptr<const Style>> own_styles;

const auto& find_own(const auto& files, const std::filesystem::path& path) {
  const auto found = files.find(path.filename().string());
  if (found == files.end())
    throw UserError("{:.200} has not been opened: choose it together with the configuration",
                    path.filename().string());
  return found->second;
}

void add_model(const std::string& name, std::string_view bytes) {
  ModelFile file = decode_model(bytes, name);
  std::vector<std::string> names;
  for (const StyleInfo& info : file.styles) names.push_back(info.name);
  const auto model = std::make_shared<const PlayableModel>(std::move(file), name);
  std::erase_if(own_styles, [&](const auto& old) { return old.first.starts_with(name + "#"); });
  own_styles[name] = {model, &model->style("")};
  for (const std::string& style : names) own_styles[name + "#" + style] = {model, &model->style(style)};
}

}  // namespace

// What the daemon has built in, and reads from disk.
std::span<const EmbeddedFile> shipped_model_files() { return shipped; }
std::string read_file(const std::filesystem::path& path, std::size_t) { return page_files::text(path); }

namespace page_files {

void add_shipped(std::string_view name, std::string_view bytes) {
  shipped.push_back({shipped_storage.emplace_back(name), shipped_storage.emplace_back(bytes)});
}

void add(const std::string& name, std::string_view bytes) {
  if (lower_case(name).ends_with(".safetensors")) return add_model(name, bytes);
  if (bytes.size() > Entry::largest_text)
    throw UserError("{:.200} is no .safetensors model, and larger than the limit of 1 MiB for others", name);
  own_texts[name] = bytes;
}

bool has_model(const std::filesystem::path& path) { return own_styles.contains(path.filename().string()); }

const std::map<std::string, std::shared_ptr<const Style>>& styles() { return own_styles; }

std::shared_ptr<const Style> style(const std::filesystem::path& path) { return find_own(own_styles, path); }

const std::string& text(const std::filesystem::path& path) { return find_own(own_texts, path); }

}  // namespace page_files
}  // namespace tarrean
