#pragma once

#include "runtime/web/snapshot.h"

namespace tarrean {

/// In Prometheus's text format.
std::string metrics_of(const Snapshot& snapshot);

}  // namespace tarrean
