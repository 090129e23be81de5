#pragma once

#include <string_view>

#include "sensors/recording/table_head.h"

namespace tarrean {

/// Completes `head` if the file is from OpenSignals or an Empatica E4, whose tables have no row of names.
void read_app_header(std::string_view text, TableHead& head);

}  // namespace tarrean
