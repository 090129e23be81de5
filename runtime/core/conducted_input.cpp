#include "runtime/core/conducted_input.h"

#include "runtime/core/input_detector.h"

namespace tarrean {

ConductedInput::ConductedInput(const InputSettings& config, bool predictions_wanted)
    : name(config.name),
      written(config.written),
      kind(config.kind),
      simulated(config.simulate),
      predicts(predictions_wanted),
      feed_(config.simulate && config.group && kind >= Kind::cadence ? simulate_class(kind)
            : config.simulate  ? simulate_sensor(kind, config.simulated_person_rests)
            : config.recording ? replay(config)
                               : nullptr),
      feed_detector_(feed_ ? new_detector() : nullptr) {
  if (config.expression) derived.emplace(*config.expression);
  if (config.group) {
    group.emplace(*config.group, config.watch);
  } else {
    people_[0].detector = new_detector();
  }
}

std::unique_ptr<Detector> ConductedInput::new_detector() const {
  return predicts ? make_input_detector(kind, true) : make_detector(kind);
}

void ConductedInput::detect(const Sample& sample, std::vector<Reading>& readings) {
  Person& person = people_[group ? sample.member : 0];
  if (!person.detector) person.detector = new_detector();
  person.heard_at = sample.time;
  readings.clear();
  person.detector->push(sample, readings);
}

std::optional<Sample> ConductedInput::detect_next(Instant now, std::vector<Reading>& readings) {
  std::optional<Sample> sample = feed_ ? feed_->next(now - feed_origin_) : std::nullopt;
  if (!sample) return std::nullopt;
  sample->time += feed_origin_;
  readings.clear();
  sample->member == 0 ? feed_detector_->push(*sample, readings) : detect(*sample, readings);
  return sample;
}

bool ConductedInput::predict(Instant now, std::vector<Reading>& readings) {
  if (!predicts) return false;
  readings.clear();
  const auto person = people_.find(group ? group->leader().value_or(0) : 0);
  if (feed_) {
    feed_detector_->advance(now, readings);
  } else if (person != people_.end()) {
    person->second.detector->advance(now, readings);
  }
  return !readings.empty();
}

void ConductedInput::forget_absent(Instant now) {
  std::erase_if(people_,
                [&](const auto& entry) { return now - entry.second.heard_at > std::chrono::minutes(2); });
}

}  // namespace tarrean
