#include "runtime/outputs/sound/speaker.h"

#include <fmt/format.h>

#include <climits>
#include <utility>

#include "base/user_error.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// In polls, so that a time in which we were suspended does not count.
constexpr int longest_silence = 4, longest_start = 12, between_searches = 3;
/// The last notes fade, instead of being cut off with a click.
constexpr Duration last_fade = 350ms;

}  // namespace

Speaker::Speaker(SoundSettings settings, int speakers, std::vector<const synth::Instrument*> instruments)
    : RoutedOutput(settings.routing),
      settings_(std::move(settings)),
      speakers_(speakers),
      instruments_(std::move(instruments)) {
  renderer_.emplace(settings_, SoundRenderer::Format{.speakers = speakers, .live = true});
  set_state("waiting for the sound device to open", true);
}

void Speaker::load() {
  if (unpacking_.valid()) unpacking_.get();
  renderer_->unpack(instruments_);
}

/// On a thread of its own, since a piano takes a second, in which this one must go on handing over notes.
void Speaker::unpack_wanted() {
  if (unpacking_.valid()) {
    if (unpacking_.wait_for(0s) != std::future_status::ready) return;
    unpacking_.get();
  }
  Soundfont* soundfont = renderer_->soundfont();
  if (const synth::Instrument* wanted = soundfont ? soundfont->next_wanted() : nullptr)
    unpacking_ = std::async(std::launch::async, &Soundfont::unpack, soundfont, std::cref(*wanted));
}

void Speaker::search() {
  polls_left_ = between_searches;
  // Rather than be silent, a device with too few outputs plays everything on its first two.
  if (search(speakers_) || (speakers_ > 2 && search(2))) return;
  const std::string& name = settings_.device;
  set_state(server_ == SoundServer::without_outputs
                ? "no sound device: the sound server has none; is WirePlumber running?"
            : name.empty() ? "no sound device; plug one in, or press Listen on the dashboard that [web] gives"
                           : fmt::format("no sound device {:?}; `tarrean devices` lists them", name),
            true);
}

bool Speaker::search(int channels) {
  using enum AudioSystem;
  const std::string& name = settings_.device;
  const auto may_use = [&](AudioSystem system) {
    return settings_.system == automatic || settings_.system == system;
  };
  server_ = SoundServer::absent;
  auto served = may_use(pulseaudio) ? open_pulse_device(name, channels, server_) : nullptr;
  has_seen_server_ |= server_ != SoundServer::absent;
  if (start(std::move(served), channels, pulseaudio, name)) return true;
  if (may_use(jack) && name.empty() && start(open_jack_device(channels), channels, jack, name)) return true;
  // Beside a server, ALSA's default leads to that server.
  const bool known_to_fail = name.empty() && server_ == SoundServer::without_outputs;
  if (may_use(alsa) && !known_to_fail && start(open_alsa_device(name, channels), channels, alsa, name))
    return true;
  // It leads there even for a service, which has none. But a server that restarts must find its card free.
  return may_use(alsa) && name.empty() && !has_seen_server_ &&
         start(open_alsa_device("sysdefault", channels), channels, alsa, "sysdefault");
}

bool Speaker::start(std::unique_ptr<SoundDevice> device, int channels, AudioSystem system,
                    const std::string& name) {
  if (!device) return false;
  const int rate = device->frames_a_second();
  if (unpacking_.valid()) unpacking_.wait();
  if (int(renderer_->settings().rate) != rate || renderer_->output_count() != channels)
    renderer_.emplace(settings_, SoundRenderer::Format{rate, channels, false, true});
  load();
  in_force_.for_each_event({}, [&](const Event& event) { renderer_->play(event); });
  scheduler_ = std::make_unique<FrameScheduler>(FrameScheduler::Answers::soonest);
  pulled_ = lost_events_ = false;
  device_ = std::move(device);
  device_->start([this](std::span<float* const> outputs, int frames) { pull(outputs, frames); });
  too_narrow_ = channels < speakers_;
  when_sounding_ =
      fmt::format("sounding through {}{}{}{}", audio_system_names[int(system)], name.empty() ? "" : " on ",
                  name, too_narrow_ ? fmt::format(", in stereo, as it has no speaker {}", speakers_) : "");
  polls_left_ = longest_start;
  for (int wait = 0; wait < 100 && !pulled_; ++wait) std::this_thread::sleep_for(5ms);
  if (pulled_) set_state(std::exchange(when_sounding_, {}), too_narrow_);
  return true;
}

void Speaker::pull(std::span<float* const> outputs, int frames) noexcept {
  synth::Synthesiser& synthesiser = renderer_->synthesiser();
  std::array<float*, synth::Speakers::most> places;
  int done = 0;
  const auto render_until = [&](int frame) {
    for (std::size_t i = 0; i < outputs.size(); ++i) places[i] = outputs[i] + done;
    synthesiser.render(std::span(places).first(outputs.size()), frame - done);
    done = frame;
  };
  const Instant now = std::chrono::steady_clock::now().time_since_epoch();
  scheduler_->run({now, frames, int(renderer_->settings().rate)}, [&](int frame, const DueEvent& item) {
    render_until(frame);
    renderer_->play(item.event);
    if (std::holds_alternative<End>(item.event.what)) synthesiser.fade_out(float(to_seconds(last_fade)));
    return true;
  });
  render_until(frames);
  pulled_ = true;
}

void Speaker::close() {
  // Said first, as a frozen server may never let go. PipeWire by itself connects no stream to any device.
  set_state(when_sounding_.empty()
                ? "the sound device has stopped; is it plugged in?"
                : "the sound device takes no sound; under PipeWire, is WirePlumber running?",
            true);
  device_.reset();
  for (int channel = 0; channel < MidiMessage::channels; ++channel)
    renderer_->play(
        {.what = MidiMessage::make(MidiMessage::controller, channel, MidiMessage::all_sound_off)});
  polls_left_ = 1;
}

void Speaker::hand_over(const Event& event) {
  in_force_.note(event);
  if (!device_) return;
  const Instant now = std::chrono::steady_clock::now().time_since_epoch();
  lost_events_ |= !scheduler_->push(event, due().time_since_epoch() - renderer_->latency(), now);
}

void Speaker::send(const MidiMessage& message) {
  hand_over({.what = message, .length = playing_->length, .instrument = chosen_[message.channel()]});
}

void Speaker::play(const Event& event) {
  const auto* message = std::get_if<MidiMessage>(&event.what);
  if (message && message->type() == MidiMessage::program) chosen_[message->channel()] = event.instrument;
  playing_ = &event;
  RoutedOutput::play(event);
  const bool ends = std::holds_alternative<End>(event.what);
  if (!message && (ends || concerns_sound(event))) hand_over(event);
  if (!ends) return;
  if (device_) std::this_thread::sleep_for(last_fade + 50ms);
  device_.reset();
  polls_left_ = INT_MAX;
}

void Speaker::poll() try {
  if (device_ && (device_->has_failed() || lost_events_)) return close();
  unpack_wanted();
  if (device_ && pulled_.exchange(false)) {
    if (!when_sounding_.empty()) set_state(std::exchange(when_sounding_, {}), too_narrow_);
    polls_left_ = longest_silence;
  } else if (--polls_left_ == 0) {
    device_ ? close() : search();
  }
} catch (const UserError& error) {
  set_state(error.what(), true);
  polls_left_ = INT_MAX;
}

}  // namespace tarrean
