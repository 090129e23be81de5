#pragma once

#include <optional>

#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/dsp/ring.h"

namespace tarrean {

/// Finds claps, knocks and drum hits in sound, causally and at any level: a sudden rise of power that also
/// stands out from the room's noise and from the echo of louder ones.
class Claps {
 public:
  explicit Claps(double rate);

  /// One sample of sound, from -1 to 1. Gives a strength from 0 to 1 some 5 ms after a clap began.
  std::optional<double> add(double sound);

 private:
  /// The power above one frequency, hop by hop.
  struct Band {
    Butterworth filter;
    double squares = 0;
    Ring<double, 4> hops;
    Ring<double, 1024> powers;  // each over the last four hops

    bool jumps() const;
  };
  std::optional<double> end_hop();

  int hop_length_, in_hop_ = 0;
  int hops_since_clap_;
  std::array<Band, 2> bands_;
  double loudest_ = 0;
};

}  // namespace tarrean
