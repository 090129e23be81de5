#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tarrean {

/// What tells a group's members apart: a part of the OSC address, the sender's own address, or that and its
/// port.
enum class GroupBy : std::uint8_t { id, sender, socket };
inline constexpr std::array<std::string_view, 3> group_by_names{"id", "sender", "socket"};

/// A member's Sample::member.
inline std::uint64_t member_key(std::string_view id) { return std::hash<std::string_view>{}(id); }

}  // namespace tarrean
