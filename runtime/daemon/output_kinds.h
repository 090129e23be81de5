#pragma once

#include "runtime/outputs/output_settings.h"

namespace tarrean {

/// The [output.NAME] tables under `root`. Throws UserError.
std::vector<OutputSettings> read_outputs(const Entry& root, std::span<const VoiceSettings> voices);

}  // namespace tarrean
