#include "runtime/outputs/midi_port.h"

#include <RtMidi.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "runtime/outputs/jack_watch.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr const char* port_name = "out";
/// RtMidi's buffer holds 2,340 messages, and is emptied once a period.
constexpr int most_in_a_period = 1000;

/// Null when the system does not answer. Each is tried first, as RtMidi prints its failures.
std::unique_ptr<RtMidiOut> open_client(MidiSystem system, const std::string& name,
                                       std::shared_ptr<JackWatch>& jack) {
  jack = system == MidiSystem::alsa ? nullptr : JackWatch::of_running_server();
  if (!jack && (system == MidiSystem::jack || access("/dev/snd/seq", R_OK | W_OK) != 0)) return nullptr;
  try {
    return std::make_unique<RtMidiOut>(jack ? RtMidi::UNIX_JACK : RtMidi::LINUX_ALSA, name);
  } catch (const RtMidiError&) {
    jack.reset();
    return nullptr;
  }
}

std::vector<std::string> destinations(RtMidiOut& midi) {
  std::vector<std::string> names(midi.getPortCount());
  for (unsigned port = 0; port < names.size(); ++port) names[port] = midi.getPortName(port);
  return names;
}

}  // namespace

MidiPort::MidiPort(MidiOutputConfig config) : config_(std::move(config)) { tend(); }
MidiPort::~MidiPort() = default;

void MidiPort::tend() try {
  if (ended_) return;
  if (jack_ && jack_->shut_down()) close();
  if (!midi_) open_system();
  if (midi_) tend_connection();
} catch (const RtMidiError& error) {
  close();
  set_state(error.getMessage());
}

void MidiPort::open_system() {
  midi_ = open_client(config_.system, config_.client, jack_);
  if (midi_) return;
  if (config_.system == MidiSystem::automatic) {
    set_state("no MIDI system: no JACK server runs, and ALSA's /dev/snd/seq cannot be opened");
  } else {
    set_state(config_.system == MidiSystem::jack ? "no MIDI system: no JACK server runs"
                                                 : "no MIDI system: ALSA's /dev/snd/seq cannot be opened");
  }
}

void MidiPort::tend_connection() {
  const std::string_view system = jack_ ? "JACK" : "ALSA";
  int listeners = jack_ ? jack_->listeners(config_.client + ":" + port_name) : 0;
  if (config_.connect.empty()) {
    if (!open_) {
      midi_->openVirtualPort(port_name);
      set_state(fmt::format("playing on the {} port {}:{}", system, config_.client, port_name));
    }
  } else {
    const std::vector<std::string> names = destinations(*midi_);
    if (open_ && std::ranges::count(names, destination_) == 0) {
      midi_->closePort();
      open_ = false;
    }
    const auto matches = [&](const std::string& name) {
      return lower_case(name).find(lower_case(config_.connect)) != std::string::npos;
    };
    const auto found = std::ranges::find_if(names, matches);
    if (found == names.end()) {
      set_state(fmt::format("waiting for a {} port named like \"{}\"; `tarrean devices` lists them", system,
                            config_.connect));
      return;
    }
    if (!open_) {
      destination_ = *found;
      midi_->openPort(found - names.begin(), port_name);
      set_state(fmt::format("playing to the {} port {}", system, destination_));
    }
  }
  const bool newly_open = !std::exchange(open_, true);
  if (listeners > std::exchange(listeners_, listeners) || newly_open) send_settings();
}

void MidiPort::play(const Event& event) {
  if (std::holds_alternative<End>(event.what)) {
    // JACK delivers in its next period, and a port that has gone by then takes its note-offs along.
    if (jack_ && !jack_->shut_down()) std::this_thread::sleep_for(3 * jack_->period() + 20ms);
    close();
    ended_ = true;
  }
  const auto* message = std::get_if<MidiMessage>(&event.what);
  if (!message) return;
  send(*message);
  settings_.note(*message);
}

/// Waits, rather than let RtMidi spin at real-time priority. The OutputThread's queue takes up the strain.
bool MidiPort::jack_has_room() {
  while (!jack_->shut_down()) {
    const std::uint32_t frame = jack_->frame();
    if (frame != std::exchange(jack_frame_, frame)) sent_in_frame_ = 0;
    if (sent_in_frame_ < most_in_a_period) {
      ++sent_in_frame_;
      return true;
    }
    std::this_thread::sleep_for(2ms);
  }
  return false;
}

void MidiPort::send(const MidiMessage& message) {
  if (open_ && (!jack_ || jack_has_room())) midi_->sendMessage(message.bytes.data(), message.size());
}

void MidiPort::send_settings() {
  settings_.for_each([this](const MidiMessage& message) { send(message); });
}

void MidiPort::close() {
  open_ = false;
  listeners_ = 0;
  midi_.reset();
  jack_.reset();
}

std::optional<std::vector<std::string>> list_midi_destinations(MidiSystem system) {
  std::shared_ptr<JackWatch> jack;
  const std::unique_ptr<RtMidiOut> midi = open_client(system, "Tarrean devices", jack);
  return midi ? std::optional(destinations(*midi)) : std::nullopt;
}

}  // namespace tarrean
