#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tarrean {

/// How the members' values become one.
enum class Combine : std::uint8_t { median, mean, maximum, count, leader };
inline constexpr std::array<std::string_view, 5> combine_names{"median", "mean", "maximum", "count",
                                                               "leader"};

struct GroupSettings {
  Combine combine = Combine::median;    // unless a map has its own
  std::optional<std::uint64_t> leader;  // a Sample::member; empty: whoever has been there longest
};

}  // namespace tarrean
