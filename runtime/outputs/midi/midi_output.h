#pragma once

#include "runtime/outputs/output_settings.h"

namespace tarrean {

/// What an [output.NAME] table with `midi` holds for others.
struct MidiFallback {
  std::filesystem::path file;  // played into when there is no MIDI system at the start; may be empty
};

std::optional<OutputSettings> read_midi_output(const Entry& table, std::span<const VoiceSettings> voices);

}  // namespace tarrean
