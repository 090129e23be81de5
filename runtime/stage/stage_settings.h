#pragma once

#include <filesystem>
#include <vector>

#include "runtime/midi/port_settings.h"
#include "runtime/outputs/routing.h"
#include "runtime/performance/outside_beat.h"
#include "runtime/stage/midi_source.h"

namespace tarrean {

/// An [output.NAME] table with `midi`.
struct MidiOutputConfig : PortSettings {
  std::string name;
  std::filesystem::path fallback;  // played into when there is no MIDI system at the start
  Routing routing;
};

/// An [output.NAME] table with `record`: rolling takes.
struct TakeSettings {
  std::string name;
  std::filesystem::path series;
  Duration every = std::chrono::hours(1);
  std::size_t keep = 48;

  bool operator==(const TakeSettings&) const = default;
};

struct KeyboardSettings {
  std::optional<KeyRange> chords;
  bool latch = false;  // a chord stays until the next
  std::optional<KeyRange> theme;

  bool operator==(const KeyboardSettings&) const = default;
};

/// A [midi.NAME] table: a port that we listen on.
struct MidiInputSettings {
  struct Tap {
    std::size_t input;  // of the configuration
    MidiSource source;
  };

  std::string name;
  PortSettings port;
  std::optional<int> channel;  // counted from 0; empty: all
  bool clock = false;
  bool scenes = false;  // program changes choose them
  std::optional<MidiSource> panic;
  KeyboardSettings keyboard;
  std::vector<Tap> taps;
};

/// The [link] table.
struct LinkSettings {
  bool lead = false;        // our tempo control sets the peers' tempo
  bool start_stop = false;  // we play only while the peers do

  bool operator==(const LinkSettings&) const = default;
};

struct StageSettings {
  std::vector<MidiInputSettings> ports;
  std::optional<LinkSettings> link;
  std::vector<TakeSettings> takes;
  Duration latency{};  // of the slowest output
  Sync first_sync;     // until an outside clock has been heard
};

}  // namespace tarrean
