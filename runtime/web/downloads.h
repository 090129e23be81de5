#pragma once

#include "runtime/web/editing/draft.h"
#include "runtime/web/server/http.h"

namespace tarrean {

/// The configuration as it plays, the edits that were set aside, or a recording. Empty for any other path.
std::optional<Response> download(std::string_view path, const Draft& draft);

}  // namespace tarrean
