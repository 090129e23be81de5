#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace tarrean {

using WallTime = std::chrono::system_clock::time_point;

/// Written as i, f, s and t. Those first three are what every receiver reads.
using OscValue = std::variant<std::int64_t, double, std::string, WallTime>;

std::string encode_osc_message(const std::string& address, const std::vector<OscValue>& values);
std::string encode_osc_bundle(WallTime time, std::span<const std::string> messages);

/// Empty for a packet that is no bundle. A tag repeats every 136 years, so this is the time nearest to `now`.
std::optional<WallTime> time_of_bundle(std::string_view packet, WallTime now);

}  // namespace tarrean
