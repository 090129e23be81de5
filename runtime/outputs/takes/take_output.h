#pragma once

#include "runtime/outputs/output_settings.h"

namespace tarrean {

/// An [output.NAME] table with `record`: rolling takes.
std::optional<OutputSettings> read_take_output(const Entry& table, std::span<const VoiceSettings>);

/// One take. At its limit of size it ends, or if it `goes_on` continues in a numbered file.
OutputSettings single_take(std::string name, const std::filesystem::path& file, bool goes_on);

}  // namespace tarrean
