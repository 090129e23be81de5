#include "runtime/core/intake.h"

#include <algorithm>
#include <utility>

namespace tarrean {
namespace {

constexpr Duration combining_period = std::chrono::milliseconds(100);
constexpr Duration shortest_gap = std::chrono::milliseconds(5);  // between two values of a derived signal

bool wants_predictions(const PerformanceSettings& settings, std::size_t input) {
  const auto wants = [&](const auto& user) { return user.input == input && is_predicted(user.signal); };
  const auto reads = [&](const InputSettings& other) {
    return other.expression && (other.expression->reads(input, Signal::pulse) ||
                                other.expression->reads(input, Signal::next_onset));
  };
  return std::ranges::any_of(settings.maps, wants) || std::ranges::any_of(settings.voices, wants) ||
         std::ranges::any_of(settings.inputs, reads) ||
         std::ranges::any_of(settings.scenes, [&](const SceneSettings& scene) {
           return std::ranges::any_of(scene.maps, wants);
         });
}

}  // namespace

Intake::Intake(const PerformanceSettings& settings, Mapper& mapper, ConductedParts& parts,
               const InputObservers& observers)
    : mapper_(mapper), parts_(parts), observers_(observers), derived_(signal_order(settings.inputs)) {
  for (const InputSettings& input : settings.inputs)
    inputs_.emplace_back(input, wants_predictions(settings, inputs_.size()));
}

std::vector<std::optional<std::size_t>> Intake::take_over(Intake&& fresh, Instant now) {
  std::vector<std::optional<std::size_t>> was;
  for (ConductedInput& input : fresh.inputs_) {
    const auto same = std::ranges::find_if(inputs_, [&](const ConductedInput& old) {
      return old.name == input.name && old.written == input.written && old.predicts == input.predicts;
    });
    was.push_back(same == inputs_.end() ? std::nullopt : std::optional<std::size_t>(same - inputs_.begin()));
    input.start_feed_at(now);
    if (!was.back()) continue;
    std::swap(input, *same);
    if (input.derived) input.derived->renumber(same->derived->expression());
  }
  inputs_ = std::move(fresh.inputs_);
  derived_ = std::move(fresh.derived_);
  return was;
}

void Intake::remind_maps(Instant now) {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    if (!inputs_[index].group) mapper_.remind(index, now, inputs_[index].believed);
  }
}

void Intake::note(std::size_t input, const Reading& reading) {
  ConductedInput& heard = inputs_[input];
  heard.latest[int(reading.signal)] = reading;
  if (mapper_.watch(input).trusted()) {
    const bool is_new = std::exchange(heard.believed[int(reading.signal)], reading.value) != reading.value;
    if (is_new || is_event(reading.signal)) heard.changed_at = std::max(heard.changed_at, reading.known_at);
  }
  if (observers_.on_reading) observers_.on_reading(input, reading);
}

void Intake::offer(std::size_t input, const Sample& sample, Instant now) {
  std::optional<Group>& group = inputs_[input].group;
  if (group) {
    const bool leads = group->hear(sample.member, now, readings_);
    if (group->trusts(sample.member)) pass_on_events(input, sample.member, now);
    if (!leads) return;
  }
  if (observers_.on_sample) observers_.on_sample(input, sample);
  if (group) std::erase_if(readings_, [](const Reading& reading) { return !is_event(reading.signal); });
  if (!group || !readings_.empty()) offer_readings(input, now);
}

void Intake::offer_readings(std::size_t input, Instant now) {
  for (const Strike& strike : mapper_.hear(input, now, readings_)) add_strike(strike);
  for (const Reading& reading : readings_) note(input, reading);
  if (!inputs_[input].group && mapper_.watch(input).trusted()) pass_on_events(input, 0, now);
}

/// To those who hear every member of a group, and not only its leader.
void Intake::pass_on_events(std::size_t input, std::uint64_t member, Instant now) {
  parts_.hear(input, member, now, readings_);
  for (const Reading& reading : readings_) {
    if (!is_event(reading.signal)) continue;
    for (const std::size_t index : derived_) inputs_[index].derived->hear(input, member, reading);
  }
}

void Intake::derive_signals(Instant now) {
  for (const std::size_t index : derived_) {
    ConductedInput& input = inputs_[index];
    const std::optional<double> value = input.derived->evaluate(now, *this);
    // A mean changes all the time, and a gate hardly ever.
    const std::optional<Reading>& told = input.latest[int(Signal::value)];
    const bool was_there = !mapper_.watch(index).lost(now);
    if (value && was_there &&
        now - told->known_at < (told->value == *value ? combining_period : shortest_gap))
      continue;
    mapper_.hear_derived(index, now, value);
    if (!value) continue;
    if (observers_.on_sample) observers_.on_sample(index, {now, {*value}});
    note(index, {Signal::value, now, now, *value});
    for (const Expression::Step& step : input.derived->expression().steps) {
      for (const SignalSource& source : step.sources) {
        const ConductedInput& read = inputs_[source.input];
        input.changed_at = std::max({input.changed_at, read.changed_at,
                                     read.device ? read.device->last_change.value_or(Instant()) : Instant()});
      }
    }
  }
}

void Intake::hear(std::size_t input, const Sample& sample, Instant now) {
  if (inputs_[input].replays()) return;
  inputs_[input].detect(sample, readings_);
  if (inputs_[input].simulated) {
    if (!shows_trust(readings_)) return;
    dismiss_simulated_person();
  }
  offer(input, sample, now);
}

void Intake::combine_group(std::size_t input, Instant now) {
  Group& group = *inputs_[input].group;
  inputs_[input].forget_absent(now);
  group.update(now);
  mapper_.hear_group(input, now, group);
  // What is shown, and what a workout watches, is a rate and never a count.
  const Combine usual = group.settings().combine;
  for (const Signal signal : signals_of(inputs_[input].kind)) {
    if (is_event(signal)) continue;
    const auto value = group.combined(signal, usual == Combine::count ? Combine::median : usual);
    if (value) note(input, {signal, now, now, *value});
  }
}

void Intake::dismiss_simulated_person() {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    ConductedInput& input = inputs_[index];
    if (!std::exchange(input.simulated, false)) continue;
    input.end_feed();
    input.latest = {};
    if (input.group) input.group->dismiss_all();
    mapper_.watch(index).forget();
  }
}

void Intake::update(Instant now) {
  updated_at_ = now;
  const bool combining = now >= next_combining_;
  if (combining) next_combining_ = now + combining_period;
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    while (const auto sample = inputs_[index].detect_next(now, readings_)) offer(index, *sample, now);
    if (inputs_[index].predict(now, readings_)) {
      offer_readings(index, now);
      if (const auto& group = inputs_[index].group; group && group->leader())
        pass_on_events(index, *group->leader(), now);
    }
    if (combining && inputs_[index].group) combine_group(index, now);
    if (mapper_.watch(index).lost(now)) inputs_[index].believed = {};
  }
  derive_signals(now);
}

std::optional<Strike> Intake::take_strike(Instant until) {
  std::optional<Strike> last;
  std::erase_if(strikes_, [&](const Strike& strike) {
    if (strike.time <= until) last = strike;
    return strike.time <= until;
  });
  return last;
}

std::optional<double> Intake::level(SignalSource source) const {
  const InputWatch& watch = mapper_.watch(source.input);
  // A low quality is itself worth knowing.
  if (source.signal == Signal::quality && !inputs_[source.input].group)
    return watch.silent(updated_at_) ? std::nullopt : std::optional(watch.quality());
  return watch.lost(updated_at_) ? std::nullopt : inputs_[source.input].believed[int(source.signal)];
}

bool Intake::is_present(std::size_t input, std::optional<std::uint64_t> member) const {
  const std::optional<Group>& group = inputs_[input].group;
  return group && member ? group->has(*member) : !mapper_.watch(input).lost(updated_at_);
}

std::optional<double> Intake::first_live(Signal signal) const {
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    const std::optional<Reading>& reading = inputs_[input].latest[int(signal)];
    if (reading && !mapper_.watch(input).lost(updated_at_)) return reading->value;
  }
  return std::nullopt;
}

std::optional<Instant> Intake::end_of_files() const {
  std::optional<Instant> end;
  for (const ConductedInput& input : inputs_) end = std::max(end, input.end_of_feed());
  return end;
}

}  // namespace tarrean
