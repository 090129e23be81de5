#include "runtime/browser/host/page_performance.h"

#include "runtime/browser/host/sound_packet.h"
#include "runtime/web/messages.h"
#include "runtime/web/requests.h"
#include "sensors/wire/bluetooth/heart_rate_measurement.h"

namespace tarrean {

PagePerformance::PagePerformance(PageConfig config, std::uint64_t seed)
    : config_(std::move(config)),
      midi_(config_.midi),
      // The page's own lead does what the sequencer's lookahead does for the daemon.
      simulation_(config_.settings, config_.settings.music.seed.value_or(seed), *this, Duration()) {
  prepare_inputs();
  set_midi_clock(false);
  simulation_.conductor().on_sample = [this](std::size_t input, const Sample& sample) {
    traces_.add(input, config_.settings.inputs[input], sample);
  };
  simulation_.conductor().on_reading = [this](std::size_t input, const Reading& reading) {
    traces_.add(input, config_.settings.inputs[input], reading);
  };
}

void PagePerformance::reconfigure(PageConfig config) {
  simulation_.conductor().take_over(Conductor(config.settings), simulation_.now());
  config_ = std::move(config);
  prepare_inputs();
  set_midi_clock(simulation_.conductor().sync().sends_clock);
}

void PagePerformance::prepare_inputs() {
  traces_ = {};
  fed_.clear();
  for (const InputSettings& input : config_.settings.inputs) {
    Fed& fed = fed_.emplace_back();
    if (const auto channels = strap_channels(input.kind)) fed.strap.emplace(*channels);
  }
}

/// Empty for a reading that was on its way while the configuration changed.
std::optional<std::size_t> PagePerformance::index_of(std::string_view name) const {
  const std::vector<InputSettings>& inputs = config_.settings.inputs;
  const auto found = std::ranges::find(inputs, name, &InputSettings::name);
  if (found == inputs.end() || found->expression) return std::nullopt;
  return found - inputs.begin();
}

void PagePerformance::hear(std::string_view input, Sample sample) {
  const auto index = index_of(input);
  if (!index || sample.time < fed_[*index].latest) return;
  fed_[*index].latest = sample.time;
  if (config_.settings.inputs[*index].group) sample.member = 1;
  simulation_.hear(*index, sample);
}

void PagePerformance::hear_strap(std::string_view input, Instant time, std::span<const std::uint8_t> bytes) {
  const auto index = index_of(input);
  if (!index) return;
  std::optional<ChannelReader>& strap = fed_[*index].strap;
  if (!strap) return;
  strap->read(decode_heart_rate_measurement(bytes), "", time);
  for (const Untimed& timed : strap->take_samples(time)) hear(input, timed.sample);
}

void PagePerformance::obey(std::string_view json) {
  const PageRequest request = parse_request(json, config_.settings);
  if (const auto* command = std::get_if<Command>(&request.what)) simulation_.obey(*command);
}

void PagePerformance::advance(Instant end, std::chrono::local_seconds local_time) {
  if (std::exchange(local_time_, local_time) != local_time)
    simulation_.conductor().set_local_time(local_time);
  simulation_.play_until(std::max(end, simulation_.now()));
}

void PagePerformance::set_midi_clock(bool sent) {
  Routing routing = config_.midi;
  routing.clock = sent;
  midi_.reroute(routing);
  simulation_.conductor().set_sync({.sends_clock = sent});
}

void PagePerformance::play(const Event& event) {
  pack_sound(event, sound_);
  midi_.play(event);
  if (std::holds_alternative<MidiClock>(event.what)) return;
  recent_.add(event);
  unshown_.push_back(event);
}

std::string PagePerformance::take_frame() {
  return frame_json({.status = simulation_.status(), .local_time = local_time_}, config_.settings,
                    std::exchange(unshown_, {}), std::exchange(traces_, {}), false);
}

std::string PagePerformance::setup() const { return setup_json(config_.settings, nullptr); }

}  // namespace tarrean
