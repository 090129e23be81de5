#pragma once

#include <string>
#include <string_view>

namespace tarrean {

/// Whether `text` is valid UTF-8 with no control character but tab, CR and LF.
bool is_plain_text(std::string_view text);

/// A sender's text in quotes, with everything that a terminal could act on escaped. Plain text comes out as
/// a TOML string.
std::string quoted_text(std::string_view text);

/// The same without the quotes, and cut to a length that suits a line.
std::string printable(std::string_view text);

}  // namespace tarrean
