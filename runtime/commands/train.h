#pragma once

#include <string>
#include <vector>

namespace tarrean {

/// Replaces this process by `tarrean-train`, which stands beside it, so that playing needs no LibTorch.
/// `arguments` are those after the command's name, and end with a null pointer. Throws UserError.
[[noreturn]] void hand_over_to_trainer(char** arguments);

/// The same for `reproduce` and `bench`, which `command` names.
[[noreturn]] void hand_over_to_trainer(const std::string& command, std::vector<std::string> arguments);

}  // namespace tarrean
