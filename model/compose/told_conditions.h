#pragma once

#include "model/compose/piece_memory.h"

namespace tarrean {

/// What the network is told in a beat: the form's labels, moved to the controls' levels, and with only those
/// repeats that come about. The scale is left as the form has it.
Conditions told_conditions(const BarPlan& bar, const ControlLevels& levels, const Recollection& recalled);

}  // namespace tarrean
