#pragma once

#include <cstdlib>
#include <vector>

#include "base/time.h"
#include "runtime/core/midi_message.h"

namespace tarrean {

/// MIDI gives a receiver this long between Start and the first clock.
inline constexpr Duration time_to_get_ready = std::chrono::milliseconds(1);

/// What sets a receiver that stands running from so many sixteenths into the piece, at the next clock.
inline std::vector<MidiMessage> messages_to_run_from(long sixteenths) {
  // A song position holds 14 bits of sixteenths. This many of them are whole bars in the usual metres.
  constexpr int longest_song = 15'120;
  if (sixteenths == 0) return {MidiMessage{{MidiMessage::start}}};
  const auto [high, low] = std::div(int(sixteenths % longest_song), 128);
  return {{{MidiMessage::song_position, std::uint8_t(low), std::uint8_t(high)}}, {{MidiMessage::resume}}};
}

}  // namespace tarrean
