#include "tools/rigs/jack_listener.h"

#include <jack/jack.h>
#include <jack/midiport.h>

#include <stdexcept>
#include <thread>

namespace tarrean {

JackListener::JackListener(const Clock& clock, Duration sound_length) : clock_(clock) {
  using namespace std::chrono_literals;
  jack_set_error_function([](const char*) {});
  jack_set_info_function([](const char*) {});
  for (const Instant limit = clock.now() + 1min;
       !(client_ = jack_client_open("ear", JackNoStartServer, nullptr));) {
    if (clock.now() > limit) throw std::runtime_error("the JACK server did not start");
    std::this_thread::sleep_for(20ms);
  }
  port_ = jack_port_register(client_, "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
  sound_.resize(std::size_t(to_seconds(sound_length) * jack_get_sample_rate(client_)));
  if (!sound_.empty())
    sound_port_ = jack_port_register(client_, "sound", JACK_DEFAULT_AUDIO_TYPE, JackPortIsInput, 0);
  jack_set_process_callback(
      client_,
      [](jack_nframes_t frames, void* self) { return static_cast<JackListener*>(self)->process(frames); },
      this);
  jack_activate(client_);
}

JackListener::~JackListener() { jack_client_close(client_); }

JackListener::Heard JackListener::heard() const {
  const std::scoped_lock lock(mutex_);
  return heard_;
}

std::vector<JackListener::Onset> JackListener::onsets() const {
  const std::scoped_lock lock(mutex_);
  return onsets_;
}

void JackListener::listen_to(const char* port) {
  if (jack_connect(client_, port, jack_port_name(sound_port_)) != 0)
    throw std::runtime_error("the player has no sound");
}

std::vector<float> JackListener::sound() const {
  const std::scoped_lock lock(mutex_);
  return sound_;
}

int JackListener::process(jack_nframes_t frames) {
  void* buffer = jack_port_get_buffer(port_, frames);
  const std::scoped_lock lock(mutex_);
  const auto length_of = [&](std::uint32_t count) {
    return from_seconds(double(count) / jack_get_sample_rate(client_));
  };
  const Instant began = clock_.now() - length_of(jack_frames_since_cycle_start(client_));
  if (!first_frame_) first_frame_ = jack_last_frame_time(client_);
  const std::uint32_t first = jack_last_frame_time(client_) - *first_frame_;
  if (first + frames <= sound_.size())
    std::copy_n(static_cast<float*>(jack_port_get_buffer(sound_port_, frames)), frames, &sound_[first]);
  jack_midi_event_t event;
  for (std::uint32_t index = 0; jack_midi_event_get(&event, buffer, index) == 0; ++index) {
    MidiMessage message;
    std::copy_n(event.buffer, std::min(event.size, message.bytes.size()), message.bytes.begin());
    heard_.ledger.hear(message, clock_.now());
    if (message.type() == MidiMessage::note_on)
      onsets_.push_back({first + event.time, began + length_of(event.time)});
    heard_.program |= message.type() == MidiMessage::program;
    if (message.bytes[0] == MidiMessage::controller) heard_.levels[message.number()] = message.value();
  }
  return 0;
}

}  // namespace tarrean
