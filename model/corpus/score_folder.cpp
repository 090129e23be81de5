#include "model/corpus/score_folder.h"

#include <algorithm>

namespace tarrean {

std::vector<std::filesystem::path> score_files(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  if (fs::is_regular_file(folder)) return {folder};
  if (!fs::is_directory(folder)) throw UserError("{}: no such folder", folder.string());
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (entry.is_regular_file() && is_score_file(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace tarrean
