#include "sensors/detect/detector.h"

#include "base/user_error.h"
#include "sensors/detect/detectors.h"

namespace tarrean {

std::unique_ptr<Detector> make_detector(Kind kind) {
  switch (kind) {
    case Kind::heart_rate:
      return make_heart_rate_detector();
    case Kind::rr:
      return make_rr_detector();
    case Kind::accel:
      return make_accel_detector();
    case Kind::value:
      return make_value_detector();
    default:
      throw UserError("the {} detector is not written yet", kind_names[static_cast<std::size_t>(kind)]);
  }
}

std::span<const Signal> signals_of(Kind kind) {
  using enum Signal;
  static constexpr std::array of_rate{heart_rate, quality};
  static constexpr std::array of_heart{beat, heart_rate, hrv, quality};
  static constexpr std::array of_accel{step, cadence, motion, onset, quality};
  static constexpr std::array of_eda{response, arousal, quality};
  static constexpr std::array of_breath{breath, breath_rate, quality};
  static constexpr std::array of_value{value, quality};
  switch (kind) {
    case Kind::heart_rate:
      return of_rate;
    case Kind::rr:
    case Kind::ecg:
    case Kind::ppg:
      return of_heart;
    case Kind::accel:
      return of_accel;
    case Kind::eda:
      return of_eda;
    case Kind::breath:
      return of_breath;
    case Kind::value:
      break;
  }
  return of_value;
}

}  // namespace tarrean
