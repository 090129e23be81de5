#include "runtime/live/live_outputs.h"

#include "runtime/outputs/midi_port.h"
#include "runtime/outputs/unused_name.h"
#include "runtime/sound/speaker.h"

namespace tarrean {

using namespace std::chrono_literals;

LiveOutputs::LiveOutputs(const Config& config, const std::filesystem::path& take) {
  // First, so that a wrong soundfont is refused before any file is claimed.
  for (const SoundSettings& sound : config.sound_outputs) {
    add(sound.name, std::make_shared<Speaker>(sound, styles_named(config)), Priority::ordinary, 2s);
  }
  if (!take.empty()) record_to("take", take);
  for (const MidiOutputConfig& output : config.midi_outputs) {
    auto port = std::make_shared<MidiPort>(output);
    const bool falls_back = !port->has_system() && !output.fallback.empty() && !recorder_;
    add(output.name, std::move(port), Priority::real_time, 1s);
    if (falls_back) record_to(output.name, claim_unused_name(output.fallback));
  }
}

void LiveOutputs::add(std::string name, std::shared_ptr<SlowOutput> output, Priority priority,
                      Duration patience) {
  threads_.emplace_back(std::move(name),
                        std::make_unique<OutputThread>(std::move(output), priority, patience));
}

void LiveOutputs::record_to(std::string name, const std::filesystem::path& path) {
  recorder_ = std::make_shared<Recorder>(path);
  add(std::move(name), recorder_, Priority::ordinary, 1min);
}

void LiveOutputs::play(const Event& event) {
  for (const auto& [name, thread] : threads_) thread->play(event);
}

std::vector<LiveOutputs::State> LiveOutputs::states() const {
  std::vector<State> states;
  for (const auto& [name, thread] : threads_) states.push_back({name, thread->output().state()});
  return states;
}

void LiveOutputs::close() {
  threads_.clear();
  if (recorder_ && recorder_->failed()) throw std::runtime_error(recorder_->state());
}

}  // namespace tarrean
