#pragma once

#include <vector>

#include "base/time.h"
#include "tools/bench/figure.h"

// What `tarrean bench class`, `streams`, `flood` and `phones` measure. docs/fitness.md and docs/joining.md
// give the methods.

namespace tarrean {

std::vector<Figure> measure_class(int members, Duration length);
std::vector<Figure> measure_streams(int listeners, int cores, Duration length);
std::vector<Figure> measure_flood(int packets_a_second, Duration length);
std::vector<Figure> measure_phones(int count, Duration length);

}  // namespace tarrean
