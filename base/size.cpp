#include "base/size.h"

#include "base/text.h"
#include "base/user_error.h"

namespace tarrean {

std::uint64_t parse_size(std::string_view typed) {
  const std::string text = lower_case(trimmed(typed));
  for (const auto& [unit, size] :
       {std::pair<std::string_view, double>{"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}}) {
    if (!text.ends_with(unit)) continue;
    const double bytes = size * parse_number(trimmed(text.substr(0, text.size() - unit.size()))).value_or(0);
    if (bytes >= 1e4 && bytes <= 1e13) return std::uint64_t(bytes);
  }
  throw UserError("write a size from \"10kB\" to \"10TB\", as in \"500MB\"");
}

}  // namespace tarrean
