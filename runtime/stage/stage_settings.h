#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tarrean {

enum class MidiSystem : std::uint8_t { automatic, alsa, jack };
inline constexpr std::array<std::string_view, 3> midi_system_names{"auto", "alsa", "jack"};

struct MidiOutputConfig {
  std::string name;     // of the [output.NAME] table
  std::string client;   // what other programs see
  std::string connect;  // a part of the name of a port to play to; empty: others connect to us
  MidiSystem system = MidiSystem::automatic;
  std::filesystem::path fallback;  // played into when there is no MIDI system at the start
};

struct StageSettings {};

}  // namespace tarrean
