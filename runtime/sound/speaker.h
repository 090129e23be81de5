#pragma once

#include <atomic>

#include "runtime/outputs/routed_output.h"
#include "runtime/sound/synthesiser.h"
#include "sensors/live/live_inputs.h"

namespace tarrean {

class JackWatch;

/// The synthesiser on the machine's audio system. While there is no device, or it has stopped, notes are
/// dropped and the search goes on.
class Speaker final : public RoutedOutput {
 public:
  /// `styles`: those to have ready. Throws UserError for a soundfont that cannot be read.
  Speaker(SoundSettings settings, const std::vector<std::string>& styles);

  void play(const Event& event) override;
  void tend() override;

 private:
  void send(const MidiMessage& message) override;
  void open();
  bool open(AudioSystem system);
  void close();

  SoundSettings settings_;
  Synthesiser synthesiser_;
  std::atomic<bool> pulled_ = false;  // the device has asked for sound since the last tending
  int tendings_left_ = 0;             // until a silent device counts as stopped, or the next search
  std::shared_ptr<JackWatch> jack_;   // while the driver is JACK's
  std::unique_ptr<fluid_audio_driver_t, void (*)(fluid_audio_driver_t*)> driver_;
};

/// ALSA's devices that can play.
DeviceListing list_sound_devices();

}  // namespace tarrean
