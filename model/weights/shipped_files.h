#pragma once

#include <string_view>

namespace tarrean {

/// The bytes of a file of model/styles/, such as "pulse.safetensors". Throws UserError if this build lacks
/// it.
std::string_view shipped_weights(std::string_view name);

}  // namespace tarrean
