#pragma once

#include <string_view>
#include <vector>

#include "sensors/wire/message.h"

namespace tarrean {

/// One line as sketches print it: "512", "72,833,518", "hr:71 gsr:402", "IR=104233, Avg BPM=70 No finger?",
/// "Signal 518", "72 bpm", "S518". Prose has no fields, and is all remark.
Message decode_text_line(std::string_view line);

/// The pieces of `text` between any of `separators`, empty ones included.
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);

inline constexpr std::string_view line_separators = " \t,;:=";

}  // namespace tarrean
