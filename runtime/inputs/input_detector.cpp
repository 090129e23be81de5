#include "runtime/inputs/input_detector.h"

namespace tarrean {

std::unique_ptr<Detector> make_input_detector(Kind kind, bool /*predictions_wanted*/) {
  return make_detector(kind);
}

}  // namespace tarrean
