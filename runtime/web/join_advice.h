#pragma once

#include "runtime/core/settings.h"
#include "runtime/web/web_settings.h"

namespace tarrean {

/// What keeps phones from the inputs that have `join`, with its cure. Empty if nothing does.
std::string obstacle_to_joining(const WebSettings& web, std::span<const InputSettings> inputs);

}  // namespace tarrean
