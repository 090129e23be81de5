#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/score/limits.h"

namespace tarrean {

/// The events of a Standard MIDI File that bear on a score. Texts point into the file's bytes.
struct MidiFile {
  struct Note {
    std::int64_t start = 0, end = 0;  // ticks
    int channel = 0, key = 0, velocity = 0;
  };
  struct Program {
    std::int64_t tick = 0;
    int channel = 0, number = 0;
  };
  struct Meta {
    enum Type { track_name = 0x03, lyric = 0x05, end_of_track = 0x2f, tempo = 0x51, time_signature = 0x58 };
    std::int64_t tick = 0;
    int type = 0;
    std::string_view data;
  };
  struct Track {
    std::vector<Note> notes;  // by start
    std::vector<Program> programs;
    std::vector<Meta> metas;
  };

  int format = 0;
  double ticks_a_quarter = 0;
  bool timed_in_seconds = false;  // SMPTE frames, read as 120 quarters a minute
  std::vector<Track> tracks;
};

MidiFile parse_midi_file(std::string_view bytes, Allowance& allowance);

std::uint32_t big_endian(std::string_view bytes);

}  // namespace tarrean
