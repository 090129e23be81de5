#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tarrean {

/// A note's role. Notes that start together are composed in this order.
enum class Part : std::uint8_t { lead, bass, chords, drums };

inline constexpr int part_count = 4;
inline constexpr std::array<std::string_view, part_count> part_names{"lead", "bass", "chords", "drums"};

/// Counted from 0, so drums are on MIDI channel 10.
constexpr int midi_channel(Part part) { return part == Part::drums ? 9 : static_cast<int>(part); }

}  // namespace tarrean
