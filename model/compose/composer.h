#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "model/compose/steering.h"
#include "model/words/part.h"

namespace tarrean {

/// The grid on which controls are latched and music is committed: a sixteenth note.
inline constexpr Ticks grid_step{quarter_note.count / 4};

struct ComposedNote {
  Ticks onset;
  Ticks duration;
  Part part = Part::lead;
  std::uint8_t pitch = 60;
  std::uint8_t velocity = 64;
};

/// How a part should be played.
struct Instrument {
  std::uint8_t program = 0;  // General MIDI, from 0
  std::uint8_t pan = 64;

  bool operator==(const Instrument&) const = default;
};

struct BarStart {
  std::int64_t number = 1;
  Metre metre;
  Key key;
  std::array<Instrument, part_count> instruments;
};

/// All that begins in [start, start + grid_step).
struct ComposedStep {
  Ticks start;
  std::vector<ComposedNote> notes;  // by onset; a note may last past the step
  std::optional<BarStart> bar;      // set when the step opens a bar
  std::string chord;                // the harmony in force, such as "F#m"; empty when there is none
};

/// Composes without end, one grid step at a time. The music depends on the seed and on the steering of
/// each step, and on nothing else. It quantises the controls itself, with hysteresis. One thread at a time.
class Composer {
 public:
  explicit Composer(std::uint64_t seed);
  ~Composer();

  /// The next step, composed under `steering`. The first starts at tick 0 and opens a bar.
  /// The result is valid until the next call.
  const ComposedStep& next_step(const Steering& steering);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tarrean
