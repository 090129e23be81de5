#pragma once

#include "tests/daemon/rig.h"

namespace tarrean {

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all(text);
  while (all.size() < text.size() * times) all += all;
  all.resize(text.size() * times);
  return all;
}

/// Copies of `text`, with "{}" in each replaced by its number.
inline std::string numbered(std::string_view text, int count) {
  std::string all;
  for (int number = 1; number <= count; ++number) all += fmt::format(fmt::runtime(text), number);
  return all;
}

/// A command of the built program, which is given a file last and is stopped at a cap on memory or CPU time.
class Capped {
 public:
  Capped(std::vector<std::string> command, std::size_t mebibytes = 512) : line_(program(std::move(command))) {
    line_.insert(line_.begin(), {"prlimit", fmt::format("--data={}", mebibytes << 20), "--cpu=30"});
  }

  std::string takes(std::string_view name, std::string_view bytes) const {
    return run(folder_.write(name, bytes), 0);
  }

  void refuses(std::string_view name, std::string_view bytes, std::string_view cause) const {
    refuses_argument(folder_.write(name, bytes), cause);
  }

  /// The file has no blocks on the disk.
  void refuses_size(std::string_view name, std::size_t bytes, std::string_view cause) const {
    std::filesystem::resize_file(folder_.write(name, ""), bytes);
    refuses_argument(folder_ / name, cause);
  }

  void refuses_argument(const std::string& argument, std::string_view cause) const {
    const std::string output = run(argument, 2);
    CHECK_MESSAGE(count_of(cause, output) > 0, output.substr(0, 1000));
  }

 private:
  std::string run(const std::string& argument, int status) const {
    std::vector<std::string> line = line_;
    line.push_back(argument);
    return output_of(std::move(line), status);
  }

  std::vector<std::string> line_;
  ScratchFolder folder_;
};

}  // namespace tarrean
