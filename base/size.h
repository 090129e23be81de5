#pragma once

#include <cstdint>
#include <string_view>

namespace tarrean {

/// "500MB", "1.5 GB", in bytes. Throws UserError.
std::uint64_t parse_size(std::string_view typed);

}  // namespace tarrean
