#include "runtime/outputs/sound/sound_stream.h"

#include <utility>

#include "runtime/outputs/sound/sound_renderer.h"
#include "runtime/synth/sixteen_bits.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// After a longer gap, as when an instrument was unpacked, the stream skips to the present.
constexpr Duration longest_gap = 300ms;

}  // namespace

SoundStream::SoundStream(SoundSettings settings, Listener listener)
    : settings_(std::move(settings)), listener_(std::move(listener)), thread_(&SoundStream::run, this) {
  set_up_thread(thread_, "stream", Priority::ordinary);
}

SoundStream::~SoundStream() {
  stopping_ = true;
  wake_.post();
  thread_.join();
}

void SoundStream::follow(const std::vector<Event>& events, Instant now, bool wanted) {
  const std::scoped_lock lock(mutex_);
  if (wanted && !work_.wanted)
    in_force_.for_each_event({}, [&](const Event& setting) { work_.events.push_back(setting); });
  for (const Event& event : events) {
    in_force_.note(event);
    if (wanted && concerns_sound(event)) work_.events.push_back(event);
  }
  if (!wanted && work_.wanted) {
    for (int channel = 0; channel < MidiMessage::channels; ++channel) {
      work_.events.push_back(
          {.time = now,
           .what = MidiMessage::make(MidiMessage::controller, channel, MidiMessage::all_sound_off)});
    }
  }
  work_.until = now;
  if (std::exchange(work_.wanted, wanted) || wanted) wake_.post();
}

void SoundStream::run() {
  std::optional<SoundRenderer> renderer;
  Instant reached{};
  Duration skipped{};  // the performance's clock, less the synthesiser's
  for (wake_.wait(); !stopping_; wake_.wait()) {
    std::unique_lock lock(mutex_);
    const Work work{std::exchange(work_.events, {}), work_.until, work_.wanted};
    lock.unlock();
    const Instant from = std::max(reached, work.until - longest_gap);
    skipped += from - std::exchange(reached, work.until);
    std::vector<float> samples;
    try {
      if (!renderer) renderer.emplace(settings_, SoundRenderer::Format{});
      for (const Event& event : work.events) {
        const auto* message = std::get_if<MidiMessage>(&event.what);
        if (message && message->type() == MidiMessage::note_on && event.time < from - longest_gap) continue;
        renderer->render_until(std::clamp(event.time, from, work.until) - skipped, samples);
        renderer->play(event);
      }
      renderer->render_until(work.until - skipped, samples);
    } catch (const std::exception& error) {
      listener_.fail(error.what());
    }
    const std::vector<std::int16_t> whole = synth::sixteen_bits(samples);
    if (!whole.empty())
      listener_.hear({reinterpret_cast<const char*>(whole.data()), whole.size() * sizeof whole[0]});
  }
}

}  // namespace tarrean
