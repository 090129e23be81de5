#pragma once

#include <string>
#include <vector>

namespace tarrean {

using TableRow = std::vector<std::string>;

/// A Markdown table whose columns also line up in a terminal. The first row is the heading; short rows are
/// padded.
std::string markdown_table(const std::vector<TableRow>& rows);

}  // namespace tarrean
