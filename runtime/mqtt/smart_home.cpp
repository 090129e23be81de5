#include "runtime/mqtt/smart_home.h"

#include <utility>

#include "base/user_error.h"
#include "runtime/mqtt/payload.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {

SmartHome::SmartHome(const Config& config, LivePerformance& performance, std::function<void()> wake)
    : performance_(performance),
      link_(*config.mqtt, config.mqtt->home_assistant ? HomeAssistant::will(*config.mqtt) : MqttMessage(),
            std::move(wake)) {
  reconfigure(config);
}

void SmartHome::reconfigure(const Config& config) {
  if (config.mqtt->home_assistant) home_assistant_.emplace(config, link_);
  announced_ = 0;
  std::set<std::string> filters = home_assistant_ ? home_assistant_->filters() : std::set<std::string>();
  inputs_.clear();
  for (std::size_t index = 0; index < config.inputs.size(); ++index) {
    const InputConfig& input = config.inputs[index];
    if (!input.mqtt) continue;
    inputs_.push_back({index, *input.mqtt, {.kind = input.kind}});
    filters.insert(input.mqtt->topic);
  }
  link_.subscribe(std::move(filters));
}

void SmartHome::listen() {
  for (const MqttMessage& message : link_.take()) {
    for (Input& input : inputs_) {
      if (topic_matches(input.settings.topic, message.topic)) hear(input, message);
    }
    try {
      if (home_assistant_) home_assistant_->hear(message, performance_.conductor());
    } catch (const UserError& error) {
      refusal_ = fmt::format("a command was ignored: {}", error.what());
    }
  }
}

void SmartHome::hear(Input& input, const MqttMessage& message) {
  // A state stands, but a heartbeat or a tap that the broker kept is long past.
  if (message.retained && input.status.kind != Kind::value) return;
  auto [verdict, sample] = read_payload(message.payload, input.settings.fields);
  TrafficCounts& counts = input.status.counts;
  if (verdict != Payload::Verdict::good) {
    ++(verdict == Payload::Verdict::bad ? counts.bad : counts.ignored);
    return;
  }
  ++counts.good;
  input.status.last_sample = sample.time = performance_.now();
  performance_.hear(input.index, sample);
}

void SmartHome::look() {
  state_ = link_.state();
  for (Input& input : inputs_) {
    InputStatus device = input.status;
    device.open = state_.connected;
    device.state =
        state_.connected ? "listening to " + printable(input.settings.topic) : "waiting for the broker";
    if (state_.connected && device.counts.good == 0 && device.counts.bad + device.counts.ignored > 0) {
      device.state += input.settings.fields.empty()
                          ? ", which holds no number, ON or OFF; for JSON, name a `field`"
                          : ", which holds no JSON with a number, ON or OFF in that `field`";
      device.counts.ignored = 0;  // or the user would be sent to `tarrean monitor`, which hears no topics
    }
    device.counts.lost = state_.lost;
    performance_.show_device(input.index, std::move(device));
  }
}

void SmartHome::report(const Status& status, const Condition& condition) {
  if (!home_assistant_ || !state_.connected) return;
  if (std::exchange(announced_, state_.connections) != state_.connections) home_assistant_->announce();
  home_assistant_->report(status, condition);
}

}  // namespace tarrean
