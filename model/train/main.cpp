// tarrean-train: the only program that links LibTorch. `tarrean train` and its kin hand over to it.

#include "base/user_error.h"
#include "model/train/command.h"

int main(int argc, char** argv) {
  try {
    tarrean::run_trainer_command({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "tarrean: {}\n", error.what());
    return dynamic_cast<const tarrean::UserError*>(&error) ? 2 : 1;
  }
}
