#pragma once

#include "runtime/outputs/output_settings.h"

namespace tarrean {

/// An [output.NAME] table with `osc`.
std::optional<OutputSettings> read_osc_output(const Entry& table, std::span<const VoiceSettings>);

}  // namespace tarrean
