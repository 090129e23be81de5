#pragma once

#include <array>
#include <optional>

#include "base/time.h"
#include "model/words/part.h"

namespace tarrean {

/// What an output takes of the music. All of it can change while the output stays open.
struct Routing {
  /// For each part, counted from 0. Empty: the part is not heard there.
  std::array<std::optional<std::uint8_t>, part_count> channels{
      midi_channel(Part::lead), midi_channel(Part::bass), midi_channel(Part::chords),
      midi_channel(Part::drums)};
  bool programs = true;
  bool clock = false;
  Duration latency{};  // how long the output takes to sound

  bool operator==(const Routing&) const = default;
};

}  // namespace tarrean
