#include "runtime/config/tables.h"

namespace tarrean {

void read_osc_output(const Entry& table, Config& /*config*/) { throw table.error("unknown key \"osc\""); }

void read_control_tables(const Entry& /*root*/, Config& /*config*/) {}

}  // namespace tarrean
