#pragma once

#include <array>
#include <cstdint>

#include "mapping/control.h"

namespace tarrean {

/// The controls that act in the sequencer, without waiting for the composer.
struct Levels {
  static constexpr std::int8_t unset = -1;
  using Controllers = std::array<std::int8_t, controller_count>;

  static constexpr Controllers no_controllers() {
    Controllers controllers{};
    controllers.fill(unset);
    return controllers;
  }

  Instant heard_at{};
  double tempo = 120;                          // quarter notes a minute
  double tempo_slew = 4;                       // the most that the tempo moves in a second
  bool locked = false;                         // a beat follower gives the tempo, which is played as it is
  Controllers controllers = no_controllers();  // volume among them
};

}  // namespace tarrean
