#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/config/config.h"
#include "runtime/outputs/output_thread.h"
#include "runtime/performance/settings_in_force.h"

class RtMidiOut;

namespace tarrean {

class JackWatch;

/// A MIDI port on ALSA or JACK. While its system or its destination is missing it drops what it is given
/// and keeps looking; whoever then appears is sent the programs and controllers in force.
class MidiPort final : public SlowOutput {
 public:
  explicit MidiPort(MidiOutputConfig config);
  ~MidiPort() override;

  /// Whether a MIDI system answered. Ask before an OutputThread takes the port.
  bool has_system() const { return midi_ != nullptr; }

  void play(const Event& event) override;
  void tend() override;

 private:
  void open_system();
  void tend_connection();
  bool jack_has_room();
  void send(const MidiMessage& message);
  void send_settings();
  void close();

  MidiOutputConfig config_;
  std::shared_ptr<JackWatch> jack_;  // null on ALSA
  std::unique_ptr<RtMidiOut> midi_;
  bool open_ = false;
  bool ended_ = false;
  std::string destination_;
  int listeners_ = 0;
  std::uint32_t jack_frame_ = 0;
  int sent_in_frame_ = 0;
  SettingsInForce settings_;
};

/// The ports that can be played to. Empty when that system does not answer.
std::optional<std::vector<std::string>> list_midi_destinations(MidiSystem system);

}  // namespace tarrean
