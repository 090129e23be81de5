#include "runtime/commands/train.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <vector>

#include "base/user_error.h"

namespace tarrean {

void hand_over_to_trainer(char** arguments) {
  std::string trainer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("tarrean-train");
  std::vector<char*> line{trainer.data()};
  do line.push_back(*arguments);
  while (*arguments++);
  execv(trainer.c_str(), line.data());
  throw UserError(
      "cannot start {}: {}. Training needs LibTorch and is built apart: run scripts/build --trainer", trainer,
      std::strerror(errno));
}

void hand_over_to_trainer(const std::string& command, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "--" + command);
  std::vector<char*> line;
  for (std::string& argument : arguments) line.push_back(argument.data());
  line.push_back(nullptr);
  hand_over_to_trainer(line.data());
}

}  // namespace tarrean
