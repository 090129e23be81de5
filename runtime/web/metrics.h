#pragma once

#include "runtime/web/snapshot.h"

namespace tarrean {

class VisitStore;

/// In Prometheus's text format. `visits` may be null.
std::string metrics_of(const Snapshot& snapshot, const VisitStore* visits);

}  // namespace tarrean
