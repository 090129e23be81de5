#pragma once

#include <map>

#include "mapping/expression/derived_signal.h"
#include "mapping/mapper.h"
#include "runtime/core/levels.h"

namespace tarrean {

/// The parts and voices as the conductor leads them: it turns their own controls, and the voices' events,
/// into the levels of their MIDI channels.
class ConductedParts {
 public:
  explicit ConductedParts(const std::vector<VoiceSettings>& voices);

  /// Keeps what `old` was told, and its voices' seats. `was`: for each input, its index there if unchanged.
  void take_over(const ConductedParts& old, std::span<const std::optional<std::size_t>> was);

  /// The believed readings of one sample.
  void hear(std::size_t input, std::uint64_t member, Instant now, std::span<const Reading> readings);

  void mute(Part part, bool muted) { muted_[int(part)] = muted; }
  void mute_voices(std::bitset<MidiMessage::channels> channels) { voices_muted_ = channels; }

  /// Sets `muted` and `channels` of `levels`, whose `controllers` are up to date. `most_volume` is from 0
  /// to 1.
  void update(Instant now, std::span<const ControlState> controls, const SignalLevels& inputs,
              double most_volume, Levels& levels);

  const std::vector<VoiceSettings>& voices() const { return settings_; }

 private:
  struct Mix;

  Mix mix_of(std::string_view name, std::span<const ControlState> controls, const Levels& levels,
             double most_volume);
  const synth::Instrument* instrument_named(const std::string& name);
  void update_voice(std::size_t index, int first_chord_note, Instant now, Mix mix, Levels& levels);

  std::vector<VoiceSettings> settings_;
  std::vector<Voice> voices_;
  std::bitset<part_count> muted_;
  std::bitset<MidiMessage::channels> voices_muted_;
  bool has_scale_ = false;  // one is set, and not only drawn by the style
  bool was_plain_ = false;  // no channel had anything of its own at the last update
  std::map<std::string, const synth::Instrument*> instruments_;  // by the names that were asked for
};

}  // namespace tarrean
