#pragma once

#include "runtime/config/config.h"
#include "runtime/config/entry.h"

// The readers of a configuration's tables.

namespace tarrean {

MusicConfig read_music(const std::optional<Entry>& table);
InputConfig read_input(const Entry& table);
MapSettings read_map(const Entry& table, const std::vector<InputConfig>& inputs);
MidiOutputConfig read_midi_output(const Entry& table);
void read_osc_output(const Entry& table, Config& config);
/// Empty for `synth = false`.
std::optional<SoundSettings> read_sound(const Entry& table);
WebSettings read_web(const Entry& table);

/// These two come last, and may refer to what `config` already holds.
void read_control_tables(const Entry& root, Config& config);
void read_stage_tables(const Entry& root, Config& config);

/// A key, a metre or a style, checked. A model's path is made relative to the working folder.
std::string read_name(const Entry& entry, Control control);

}  // namespace tarrean
