#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tarrean {

/// A MIDI channel message.
struct MidiMessage {
  enum Type : std::uint8_t { note_off = 0x80, note_on = 0x90, controller = 0xB0, program = 0xC0 };
  enum Controller : std::uint8_t {
    volume = 7,
    pan = 10,
    sustain = 64,
    sostenuto = 66,
    all_sound_off = 120,
    all_notes_off = 123
  };
  static constexpr int channels = 16;

  std::array<std::uint8_t, 3> bytes{};

  static constexpr MidiMessage make(Type type, int channel, int first, int second = 0) {
    return {{std::uint8_t(type | channel), std::uint8_t(first & 127), std::uint8_t(second & 127)}};
  }

  constexpr Type type() const { return Type(bytes[0] & 0xF0); }
  constexpr int channel() const { return bytes[0] & 0x0F; }
  constexpr int number() const { return bytes[1]; }  // pitch, controller or program
  constexpr int value() const { return bytes[2]; }   // velocity or level
  constexpr std::size_t size() const { return type() == program ? 2 : 3; }
  constexpr bool operator==(const MidiMessage&) const = default;
};

}  // namespace tarrean
