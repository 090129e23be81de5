#include "runtime/control/describe_control.h"

#include <fmt/format.h>

#include "runtime/outputs/status_line.h"

namespace tarrean {
namespace {

std::string in_words(Topics topics) {
  std::vector<std::string_view> names;
  for (std::size_t topic = 0; topic < topics.size(); ++topic) {
    if (topics[topic]) names.push_back(topic_names[topic]);
  }
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

std::string in_words(const CommandPortSettings& port) {
  std::vector<std::string> senders;
  for (const Subnet& subnet : port.allow) senders.push_back(subnet.text());
  if (senders.empty()) senders.emplace_back("this machine");
  return fmt::format("on {}, for {}", port.local.text(), fmt::join(senders, ", "));
}

std::string in_words(const SceneSettings& scene) {
  std::string text = fmt::format("program {}, glide {} s", scene.program, to_seconds(scene.glide));
  for (const ControlSetting& rest : scene.rests) {
    const std::string value = std::visit([](const auto& any) { return fmt::to_string(any); }, rest.value);
    text += fmt::format(", {} {}", target_name(rest.target), value.empty() ? "auto" : value);
  }
  for (const MapSettings& map : scene.maps) text += ", a map to " + target_name(map.target);
  return text;
}

std::string in_words(const WorkoutSettings& workout) {
  Duration length{};
  for (const Phase& phase : workout.phases) length += phase.length;
  return fmt::format("{} phases in {}{}", workout.phases.size(), clock_face(length),
                     workout.autostart ? ", from the start" : "");
}

}  // namespace

std::string describe_control(const Config& config) {
  const ControlSettings& control = config.control;
  std::string text;
  for (const SceneSettings& scene : control.scenes)
    text += fmt::format("scene {}: {}\n", scene.name, in_words(scene));
  for (const WorkoutSettings& workout : control.workouts)
    text += fmt::format("workout {}: {}\n", workout.name, in_words(workout));
  for (const OscOutputSettings& output : control.outputs)
    text += fmt::format("output {}: OSC to {}, with {}\n", output.name, output.to.text(),
                        in_words(output.topics));
  if (control.port) text += fmt::format("control: {}\n", in_words(*control.port));
  if (const auto& streams = control.streams) {
    text += fmt::format("streams: {}; up to {}, each with {} inputs and {} maps, sending {}\n",
                        in_words(streams->port), streams->limit, streams->each->inputs.size(),
                        streams->each->maps.size(), in_words(streams->topics));
  }
  return text;
}

}  // namespace tarrean
