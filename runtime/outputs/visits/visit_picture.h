#pragma once

#include <map>
#include <string>

#include "runtime/core/event.h"

namespace tarrean {

/// A visit's notes as a piano roll that is bent into a ring: time runs clockwise from the top, and high notes
/// lie outside. Voices are rays at the centre, and drums are dots on the rim.
class VisitPicture {
 public:
  /// Later ones are left out. It is an hour of busy music.
  static constexpr std::size_t most_notes = 40'000;

  /// `time`: since the visit began.
  void add(Duration time, const MidiMessage& message);

  /// `caption` is put in as it is, and so must not be a user's.
  std::string svg(Duration length, std::string_view caption) const;

 private:
  struct Note {
    Duration on, off;
    int channel, pitch, velocity;
  };

  std::vector<Note> notes_;
  std::map<std::pair<int, int>, std::size_t> sounding_;  // by channel and pitch
};

}  // namespace tarrean
