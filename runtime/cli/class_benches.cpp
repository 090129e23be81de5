#include "runtime/cli/command_line.h"

namespace tarrean::cli {

void add_class_benches(CLI::App& /*bench*/) {}

}  // namespace tarrean::cli
