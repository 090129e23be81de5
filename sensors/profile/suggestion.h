#pragma once

#include <string>
#include <string_view>

#include "sensors/wire/message.h"

namespace tarrean {

/// The [input] tables that would use `message`, by a shipped profile where one knows it; empty if none can.
/// `device` holds the lines that name the port or board, each with its line end.
std::string suggest_inputs(const Message& message, std::string_view device);

}  // namespace tarrean
