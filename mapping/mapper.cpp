#include "mapping/mapper.h"

#include <algorithm>

namespace tarrean {
namespace {

/// `playing` turns on above 0.5 + this, and off below 0.5 - this.
constexpr double switch_hysteresis = 0.1;

}  // namespace

Mapper::Mapper(std::span<const MapSettings> maps, std::span<const Duration> holds,
               std::span<const ControlSetting> rests)
    : maps_(maps.begin(), maps.end()), watches_(holds.begin(), holds.end()) {
  for (int control = 0; control < int(Control::beat); ++control) controls_.push_back({{Control(control)}});
  for (const MapSettings& map : maps) {
    if (map.target.control == Control::cc) state_of(map.target);
  }
  for (const ControlSetting& rest : rests) set_rest(rest);
  for (ControlState& state : controls_) state.value = state.rest;
}

ControlState& Mapper::state_of(Target target) {
  const auto found = std::ranges::find(controls_, target, &ControlState::target);
  if (found != controls_.end()) return *found;
  const double level = resting_level(target.controller);
  return controls_.emplace_back(ControlState{target, level, level, std::nullopt, false});
}

void Mapper::set_rest(const ControlSetting& setting) {
  ControlState& state = state_of(setting.target);
  state.rest = setting.value;
  state.moved = true;
}

void Mapper::override_control(const ControlSetting& setting) {
  ControlState& state = state_of(setting.target);
  state.overridden = setting.value;
  state.moved = true;
}

void Mapper::release(Target target) { state_of(target).overridden.reset(); }

void Mapper::advance(SignalMap& map, Instant now) {
  const InputWatch& watch = watches_[map.settings().input];
  // A low quality is itself worth hearing: it is how an exhibit knows that its visitor has left.
  map.advance(now, map.settings().signal == Signal::quality ? watch.silent(now) : watch.lost(now));
}

void Mapper::hear(std::size_t input, Instant now, std::span<const Reading> readings) {
  std::optional<double> quality;
  for (const Reading& reading : readings) {
    if (reading.signal == Signal::quality) quality = reading.value;
  }
  const auto listens = [&](const SignalMap& map) { return map.settings().input == input; };
  for (SignalMap& map : maps_) {
    if (listens(map)) advance(map, now);
  }
  InputWatch& watch = watches_[input];
  watch.hear(now, quality);
  for (SignalMap& map : maps_) {
    if (!listens(map)) continue;
    if (map.settings().signal == Signal::quality) {
      map.hear({Signal::quality, now, now, watch.quality()});
    } else if (watch.trusted()) {
      for (const Reading& reading : readings) {
        if (reading.signal == map.settings().signal) map.hear(reading);
      }
    }
  }
}

void Mapper::update(Instant now, double quarters) {
  for (SignalMap& map : maps_) advance(map, now);
  for (ControlState& state : controls_) {
    if (state.overridden) {
      state.value = *state.overridden;
    } else if (takes_names(state.target.control)) {
      choose(state);
    } else {
      blend(state);
    }
  }
  follow_beat(quarters);
}

void Mapper::blend(ControlState& state) const {
  double sum = 0, weight = 0;
  for (const SignalMap& map : maps_) {
    if (map.settings().target != state.target) continue;
    sum += map.weight() * map.value();
    weight += map.weight();
  }
  state.moved |= weight > 0;
  const double value = weight >= 1 ? sum / weight : sum + (1 - weight) * std::get<double>(state.rest);
  if (state.target.control != Control::playing) {
    state.value = value;
  } else if (std::abs(value - 0.5) > switch_hysteresis) {
    state.value = value > 0.5 ? 1.0 : 0.0;
  }
}

void Mapper::choose(ControlState& state) const {
  const auto speaks = [&](const SignalMap& map) {
    return map.settings().target == state.target && map.weight() >= 0.5;
  };
  const auto first = std::ranges::find_if(maps_, speaks);
  std::get<std::string>(state.value) =
      first == maps_.end() ? std::get<std::string>(state.rest) : first->name();
}

/// Of several maps to `beat`, the first that has a pulse leads.
void Mapper::follow_beat(double quarters) {
  ControlState& tempo = controls_[int(Control::tempo)];
  locked_ = false;
  for (SignalMap& map : maps_) {
    if (map.settings().target.control != Control::beat) continue;
    const std::optional<double> locked_tempo = map.locked_tempo(quarters);
    if (!locked_tempo || locked_ || tempo.overridden) continue;
    tempo.value = *locked_tempo;
    locked_ = true;
  }
}

}  // namespace tarrean
