#pragma once

#include <string_view>

#include "base/user_error.h"
#include "model/score/written/cursor.h"

namespace tarrean {

/// Calls `read` with each line of a text, and adds the line's number to any UserError.
template <class Read>
void for_each_line(std::string_view text, Read read) {
  if (contains(text, '\0')) throw UserError("not plain text; save it as UTF-8");
  Cursor cursor(text);
  cursor.skip("\xef\xbb\xbf");
  for (std::size_t number = 1; !cursor.done(); ++number) {
    try {
      read(cursor.line());
    } catch (const UserError& error) {
      throw UserError("line {}: {}", number, error.what());
    }
  }
}

}  // namespace tarrean
