#pragma once

#include <bitset>

#include "runtime/core/midi_message.h"
#include "runtime/outputs/output_settings.h"
#include "runtime/outputs/sound/sound_settings.h"

namespace tarrean {

/// An [output.NAME] table with `synth`. Empty for `synth = false`.
std::optional<OutputSettings> read_sound_output(const Entry& table, std::span<const VoiceSettings> voices);

/// What shapes the sound of a WAV file and of the dashboard: the first synthesiser, or else the defaults.
SoundSettings sound_of(const std::vector<OutputSettings>& outputs);

/// The parts' and voices' own channels that any of the synthesisers plays: what those two hold.
std::bitset<MidiMessage::channels> heard_channels(const std::vector<OutputSettings>& outputs);

}  // namespace tarrean
