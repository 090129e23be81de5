#pragma once

#include <optional>

#include "sensors/detect/dsp/filters.h"
#include "sensors/detect/dsp/ring.h"
#include "sensors/detect/dsp/usual_shape.h"

namespace tarrean {

/// Correlations, from -1 to 1.
struct PulseLikeness {
  double to_usual = 0;
  double to_last = 0;
};

struct Pulse {
  double time = 0;        // of the steepest rise
  double height = 0;      // of that rise
  double steepest = 0;    // the largest slope of either sign, from half a second before it
  bool is_small = false;  // beside those before it, as a premature beat's is
  PulseLikeness rise;     // of its upstroke
  PulseLikeness before;   // of the whole of the last tall pulse, as its own fall is not known yet
};

/// Single pulses in an optical signal, by their upstrokes. It learns which way up the sensor reads.
class Pulses {
 public:
  static constexpr double rate = 100;

  Pulses() { usual_after_.fill(1); }

  /// `period` is the expected seconds between pulses. It keeps the dicrotic wave from counting as one.
  std::optional<Pulse> add(double time, double value, double period);

  /// For another finger: the last pulse's shape becomes the usual one.
  void adopt_last();

  /// How far the pulse band stands above the hiss, as a ratio of RMS values.
  double clearness() const { return std::sqrt(band_power_.mean() / (hiss_power_.mean() + 1e-200)); }

 private:
  using Slopes = Ring<double, 64>;

  template <std::size_t Length>
  struct Shapes {
    PulseLikeness compare(const Slopes& slopes, bool learns);

    UsualShape<Length> usual, last;
    double count = 0;
  };

  void add_slope(double value);
  double learn_after();

  BandPass band_{0.2, 6, rate};
  Butterworth no_drift_ = Butterworth::high_pass(0.5, rate);
  Butterworth hiss_band_ = Butterworth::high_pass(10, rate);
  Butterworth no_mains_ = Butterworth::low_pass(20, rate);
  FadingMean band_power_{rate / 2}, hiss_power_{rate / 2}, slope_size_{3 * rate}, swing_size_{3 * rate};
  Polarity polarity_{15 * rate};
  Ring<double, 4> values_;
  Slopes slopes_;
  Ring<double, 5> heights_;
  Shapes<40> rises_;
  Shapes<56> wholes_;
  PulseLikeness whole_;
  /// By the frames since a tall pulse: the rise that is nearly always there, as a share of that pulse's.
  std::array<double, 100> usual_after_;
  std::size_t since_tall_ = 1000;
  double tall_height_ = 1, last_ = -HUGE_VAL;
  bool last_was_tall_ = false;
};

}  // namespace tarrean
