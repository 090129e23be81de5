#pragma once

#include "runtime/config/config.h"

namespace tarrean {

/// For `check`: a line for each scene, workout, OSC output and port that takes commands.
std::string describe_control(const Config& config);

}  // namespace tarrean
