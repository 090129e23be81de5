#pragma once

#include "runtime/config/config.h"

namespace tarrean {

/// For `tarrean check`: a line for each MIDI port, in and out, for Link, and for each rolling take.
std::string describe_stage(const Config& config);

}  // namespace tarrean
