#include "runtime/outputs/rolling_takes.h"

#include <charconv>
#include <set>

#include "base/user_error.h"
#include "runtime/outputs/unused_name.h"

namespace tarrean {

std::filesystem::path begin_rolling_take(const std::filesystem::path& series, std::size_t keep) {
  const std::filesystem::path folder = absolute(series).parent_path();
  const std::string stem = series.stem().string();
  const auto numbered = [&](std::uint64_t number) {
    return folder / fmt::format("{}-{:06}{}", stem, number, series.extension().string());
  };
  // What fails here fails again below, with its reason.
  std::error_code ignored;
  create_directories(folder, ignored);
  std::set<std::uint64_t> numbers;
  for (const auto& file : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = file.path().filename().string();
    std::uint32_t number = 0;
    if (name.size() > stem.size()) std::from_chars(&name[stem.size() + 1], &name[name.size()], number);
    if (file.path() == numbered(number)) numbers.insert(number);
  }
  std::filesystem::path take = claim_unused_name(numbered(numbers.empty() ? 1 : *numbers.rbegin() + 1));
  for (; numbers.size() >= keep; numbers.erase(numbers.begin())) remove(numbered(*numbers.begin()), ignored);
  return take;
}

}  // namespace tarrean
