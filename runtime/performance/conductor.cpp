#include "runtime/performance/conductor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/user_error.h"
#include "runtime/config/names.h"

namespace tarrean {
namespace {

std::vector<Duration> holds_of(const Config& config) {
  std::vector<Duration> holds;
  for (const InputConfig& input : config.inputs) holds.push_back(input.hold);
  return holds;
}

/// Changes only once `exact` is clearly nearer another level, so that noise on a border sends nothing.
void quantise(double exact, std::int8_t& level) {
  if (level == Levels::unset || std::abs(exact - level) > 0.55) level = std::int8_t(std::lround(exact));
}

}  // namespace

Conductor::Conductor(const Config& config)
    : mapper_(config.maps, holds_of(config), config.music.rests),
      style_sets_tempo_(
          std::ranges::count(config.music.rests, Target{Control::tempo}, &ControlSetting::target) == 0),
      levels_{.tempo_slew = config.music.tempo_slew} {
  for (const InputConfig& input : config.inputs) {
    auto feed = input.simulate       ? simulate_sensor(input.kind)
                : input.file.empty() ? nullptr
                                     : replay_file(input);
    auto feed_detector = feed ? make_detector(input.kind) : nullptr;
    inputs_.push_back({input.name, input.kind, make_detector(input.kind), std::move(feed),
                       std::move(feed_detector), input.simulate});
  }
  resolve_names();
}

void Conductor::detect(Detector& detector, const Sample& sample) {
  readings_.clear();
  detector.push(sample, readings_);
}

void Conductor::offer(std::size_t input, const Sample& sample, Instant now) {
  if (on_sample) on_sample(input, sample);
  mapper_.hear(input, now, readings_);
  for (const Reading& reading : readings_) {
    inputs_[input].latest[int(reading.signal)] = reading;
    if (on_reading) on_reading(input, reading);
  }
}

void Conductor::hear(std::size_t input, const Sample& sample, Instant now) {
  detect(*inputs_[input].detector, sample);
  if (inputs_[input].simulated) {
    const auto believed = [](const Reading& reading) {
      return reading.signal == Signal::quality && reading.value >= InputWatch::least_quality;
    };
    if (std::ranges::none_of(readings_, believed)) return;
    dismiss_simulated_person();
  }
  offer(input, sample, now);
}

void Conductor::dismiss_simulated_person() {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    Input& input = inputs_[index];
    if (!std::exchange(input.simulated, false)) continue;
    input.feed.reset();
    input.latest = {};
    mapper_.watch(index).forget();
  }
}

void Conductor::update(Instant now, const Playhead& playhead) {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    Input& input = inputs_[index];
    while (const auto sample = input.feed ? input.feed->next(now) : std::nullopt) {
      detect(*input.feed_detector, *sample);
      offer(index, *sample, now);
    }
  }
  mapper_.update(now, playhead.timeline.quarters_at(now));
  resolve_names();

  const auto number = [&](Control control) { return mapper_.control(control).number(); };
  levels_.heard_at = now;
  levels_.tempo = number(Control::tempo);
  levels_.locked = mapper_.locked();
  double volume = 127 * number(Control::volume);
  for (const ControlState& state : mapper_.controls()) {
    if (state.target.control != Control::cc || !state.moved) continue;
    if (state.target.controller == MidiMessage::volume) {
      volume = state.number();
    } else {
      quantise(state.number(), levels_.controllers[state.target.controller]);
    }
  }
  quantise(volume, levels_.controllers[MidiMessage::volume]);

  const bool begun = playhead.steps_wanted > 1;
  steering_.tempo = begun ? playhead.timeline.tempo().bpm() : levels_.tempo;
  steering_.temperature = number(Control::temperature);
  steering_.energy = number(Control::energy);
  steering_.mood = number(Control::mood);
  steering_.pitch_register = number(Control::pitch_register);
  steering_.tension = number(Control::tension);
  steering_.playing = number(Control::playing) > 0.5;
}

void Conductor::resolve_names() {
  const auto changed = [&](Control control, std::string& known) {
    const std::string& name = mapper_.control(control).name();
    if (name == known) return false;
    known = name;
    return true;
  };
  if (changed(Control::style, style_)) {
    steering_.style = shared_style(style_);
    if (style_sets_tempo_) mapper_.set_rest({{Control::tempo}, resting_tempo(*steering_.style)});
  }
  if (changed(Control::key, key_)) {
    steering_.key = key_.empty() ? std::nullopt : std::optional(parse_key(key_));
  }
  if (changed(Control::metre, metre_)) {
    steering_.metre = metre_.empty() ? std::nullopt : std::optional(parse_metre(metre_));
  }
}

void Conductor::override_control(const ControlSetting& setting) {
  check_setting(setting);
  mapper_.override_control(setting);
}

void Conductor::release(Target target) { mapper_.release(target); }

std::optional<Instant> Conductor::end_of_files() const {
  std::optional<Instant> end;
  for (const Input& input : inputs_) {
    if (input.feed) end = std::max(end, input.feed->end());
  }
  return end;
}

Status::Input Conductor::input_status(std::size_t index, Instant now) const {
  using enum Status::Health;
  const Input& input = inputs_[index];
  const InputWatch& watch = mapper_.watch(index);
  Status::Input status{.name = input.name, .kind = input.kind, .simulated = input.simulated};
  status.quality = watch.silent(now) ? 0 : watch.quality();
  if (watch.last_good()) status.age = now - *watch.last_good();
  if (watch.silent(now)) {
    status.health = watch.last_good() ? lost : waiting;
  } else {
    status.health = watch.trusted() ? good : doubted;
  }
  for (const auto& reading : input.latest) {
    if (reading) status.latest.push_back(*reading);
  }
  return status;
}

Status Conductor::status(Instant now, const Playhead& playhead) const {
  Status status{.now = now, .locked = mapper_.locked(), .playhead = playhead};
  status.controls.assign(mapper_.controls().begin(), mapper_.controls().end());
  for (std::size_t input = 0; input < inputs_.size(); ++input)
    status.inputs.push_back(input_status(input, now));
  for (const SignalMap& map : mapper_.maps()) {
    const MapSettings& settings = map.settings();
    status.maps.push_back(
        {fmt::format("{}.{}", inputs_[settings.input].name, signal_names[int(settings.signal)]),
         target_name(settings.target), map.heard(), map.in(),
         settings.names.empty() ? ControlValue(map.value()) : map.name(), map.weight()});
  }
  return status;
}

}  // namespace tarrean
