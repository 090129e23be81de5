#pragma once

#include "runtime/outputs/routed_output.h"

namespace tarrean {

/// Gathers what the page sends to a Web MIDI port, each message with its time.
class WebMidiOutput final : public RoutedOutput {
 public:
  /// As the page reads it, from an array of doubles.
  struct Message {
    double time, size;
    std::array<double, 3> bytes;
  };

  using RoutedOutput::RoutedOutput;

  void play(const Event& event) override;

  /// Tells a port that has just been chosen the programs and controllers, and soon the clock's position.
  void greet(Instant now);

  std::vector<Message> take() { return std::exchange(messages_, {}); }

 private:
  void send(const MidiMessage& message) override;
  void send_clock(const MidiClock& clock);
  void stop_clock();

  std::vector<Message> messages_;
  Instant stamp_{};
  bool clock_runs_ = false;
};

}  // namespace tarrean
