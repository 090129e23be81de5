#include "runtime/control/mqtt/home_assistant.h"

#include <fmt/format.h>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "base/text.h"
#include "base/user_error.h"
#include "runtime/control/mqtt/payload.h"
#include "runtime/core/command.h"
#include "runtime/synth/catalogue.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {
namespace {

/// From a control's unit to its slider's, which is percent but for the tempo.
double scale_of(Control control) { return control == Control::tempo ? 1 : 100; }

/// Home Assistant takes "None" to mean that the state is unknown.
constexpr const char* no_scene = "No scene";
constexpr const char* usual_choice = "The usual one";

/// "volume", "drums_level".
std::string entity_of(const Target& target) {
  std::string name = target_name(target);
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string title_of(const Target& target) {
  std::string title = target_name(target);
  std::ranges::replace(title, '.', ' ');
  title[0] = char(std::toupper(title[0]));
  return title;
}

/// Home Assistant refuses a state of more than 255 characters.
std::string health_of(const Condition& condition) {
  if (condition.troubles.empty()) return "ok";
  return fmt::format("{:.250}", fmt::format("{}", fmt::join(condition.troubles, "; ")));
}

/// The controls that a sensor moves. What an MQTT input says is on the broker already.
std::vector<Target> moved_by_sensors(const PerformanceSettings& performance) {
  std::vector<Target> moved;
  const auto add = [&](const std::vector<MapSettings>& maps) {
    for (const MapSettings& map : maps) {
      if (performance.inputs[map.input].source == InputSettings::Source::mqtt) continue;
      moved.push_back(map.target.control == Control::beat ? Target{Control::tempo} : map.target);
    }
  };
  add(performance.maps);
  for (const SceneSettings& scene : performance.scenes) add(scene.maps);
  if (!performance.workouts.empty())
    moved.insert(moved.end(), {Target{Control::tempo}, Target{Control::energy}});
  if (std::ranges::count(moved, Target{Control::scene}) == 0) return moved;
  for (const SceneSettings& scene : performance.scenes) {
    for (const ControlSetting& rest : scene.rests) moved.push_back(rest.target);
    for (const MapSettings& map : scene.maps) moved.push_back(map.target);
  }
  return moved;
}

}  // namespace

HomeAssistant::HomeAssistant(const MqttSettings& mqtt, const PerformanceSettings& performance,
                             BrokerLink& link)
    : settings_(mqtt),
      has_presence_(performance.presence),
      private_(settings_.publish_readings ? std::vector<Target>() : moved_by_sensors(performance)),
      link_(link),
      entities_(entities_of(performance)) {}

std::vector<HomeAssistant::Entity> HomeAssistant::entities_of(const PerformanceSettings& performance) {
  std::map<std::string, std::string> styles, scenes, instruments{{usual_choice, ""}};
  for (const std::string& style : styles_on_offer(performance.styles)) {
    const std::string short_name = std::filesystem::path(style).stem();
    if (styles.emplace(short_name, style).first->second != style) styles[style] = style;
  }
  for (const SceneSettings& scene : performance.scenes)
    scenes.insert({{scene.name, scene.name}, {no_scene, ""}});
  for (const auto& catalogue : {synth::own_instruments(), synth::sampled_instruments()}) {
    for (const synth::Instrument& instrument : catalogue) instruments[instrument.name] = instrument.name;
  }
  std::vector<Entity> entities;
  for (const Control control :
       {Control::volume, Control::energy, Control::mood, Control::tension, Control::tempo})
    entities.push_back({{control}});
  std::map<std::string, std::string> scales{{usual_choice, ""}};
  for (const std::string_view scale : scale_names) scales.emplace(scale, scale);
  entities.push_back({{Control::scale}, scales});
  entities.push_back({{Control::style}, styles});
  entities.push_back({{Control::scene}, scenes});
  for (const std::string& part : part_and_voice_names(performance.voices)) {
    entities.push_back({{Control::level, 0, part}});
    for (const Control control : {Control::pan, Control::brightness})
      entities.push_back({{control, 0, part}, {}, true});
    entities.push_back({{Control::instrument, 0, part}, instruments, true});
  }
  return entities;
}

MqttMessage HomeAssistant::will(const MqttSettings& settings) {
  return {settings.topic() + "/availability", "offline"};
}

std::set<std::string> HomeAssistant::filters() const {
  return {settings_.topic() + "/+/set", will(settings_).topic, settings_.discovery_prefix + "/status"};
}

void HomeAssistant::announce() {
  using boost::json::object;
  const std::string device = "tarrean_" + settings_.id;
  // An empty payload removes an entity that an earlier configuration had.
  const auto describe = [&](std::string_view platform, const std::string& entity, object keys,
                            bool wanted = true) {
    const std::string topic = settings_.topic() + "/" + entity;
    keys["unique_id"] = device + "_" + entity;
    keys["availability_topic"] = will(settings_).topic;
    if (platform != "button") keys["state_topic"] = topic;
    if (!platform.ends_with("sensor")) keys["command_topic"] = topic + "/set";
    keys["device"] =
        object{{"identifiers", boost::json::array{device}}, {"name", settings_.name}, {"model", "Tarrean"}};
    link_.publish(fmt::format("{}/{}/{}/{}/config", settings_.discovery_prefix, platform, device, entity),
                  wanted ? serialize(keys) : "");
  };

  describe("switch", "playing", {{"name", "Playing"}, {"icon", "mdi:music"}});
  for (const auto& [target, choices, hidden] : entities_) {
    object keys{{"name", title_of(target)}};
    if (hidden) keys["enabled_by_default"] = false;
    if (takes_names(target.control)) {
      boost::json::array& options = keys["options"].emplace_array();
      for (const auto& [shown, name] : choices) options.emplace_back(shown);
      describe("select", entity_of(target), keys, !choices.empty());
      continue;
    }
    const Range limits = limits_of(target.control);
    const double scale = scale_of(target.control);
    keys.insert({{"min", int(scale * limits.from)},
                 {"max", int(scale * limits.to)},
                 {"step", 1},
                 {"mode", "slider"},
                 {"unit_of_measurement", target.control == Control::tempo ? "bpm" : "%"}});
    describe("number", entity_of(target), keys);
  }
  describe("button", "release", {{"name", "Follow the sensors"}, {"icon", "mdi:autorenew"}});
  describe("sensor", "activity", {{"name", "Activity"}, {"icon", "mdi:clock-outline"}});
  describe("sensor", "health", {{"name", "Health"}, {"entity_category", "diagnostic"}});
  describe("binary_sensor", "problem",
           {{"name", "Problem"}, {"device_class", "problem"}, {"entity_category", "diagnostic"}});
  describe("binary_sensor", "occupied", {{"name", "Occupied"}, {"device_class", "occupancy"}}, has_presence_);
  link_.publish(will(settings_).topic, "online");
  published_.clear();
}

void HomeAssistant::hear(const MqttMessage& message, Conductor& conductor) {
  // A command that the broker kept would undo, at each connection, all that has been set since.
  if (message.retained) return;
  const std::string& topic = message.topic;
  if (topic == settings_.discovery_prefix + "/status" && message.payload == "online") announce();
  // The broker may notice the end of an earlier connection after this one has begun.
  if (topic == will(settings_).topic && message.payload != "online") link_.publish(topic, "online");
  if (!topic_matches(settings_.topic() + "/+/set", topic)) return;
  const std::size_t begin = settings_.topic().size() + 1;
  obey(topic.substr(begin, topic.rfind('/') - begin), message.payload, conductor);
}

void HomeAssistant::obey(const std::string& entity, const std::string& payload, Conductor& conductor) {
  const auto refusal = [&] {
    return UserError("{} cannot be set to \"{}\"", printable(entity), printable(payload));
  };
  const bool lets_go = lower_case(payload) == "auto";
  const double number = read_state(payload).value_or(NAN);
  const auto found =
      std::ranges::find_if(entities_, [&](const Entity& one) { return entity_of(one.target) == entity; });
  const bool is_known = found != entities_.end();
  if (entity == "release") {
    tarrean::obey({Command::Verb::release_all}, conductor, {});
  } else if (lets_go && (is_known || entity == "playing")) {
    conductor.release(is_known ? found->target : Target{Control::playing});
  } else if (entity == "playing" && (number == 0 || number == 1)) {
    conductor.override_control({{Control::playing}, number});
  } else if (is_known && !takes_names(found->target.control) && !std::isnan(number)) {
    conductor.override_control({found->target, number / scale_of(found->target.control)});
  } else if (is_known && found->choices.contains(payload)) {
    conductor.override_control({found->target, found->choices.at(payload)});
  } else {
    throw refusal();
  }
  for (auto& [name, published] : published_) {
    if (name == entity || entity == "release" || entity == "scene") published.quiet_until = {};
  }
}

/// What was asked for is shown, even while the hours forbid it.
ControlValue HomeAssistant::value_of(const Target& target, const Status& status) const {
  const auto state = std::ranges::find(status.controls, target, &ControlState::target);
  if (state == status.controls.end()) return unset_value(target);
  if (state->overridden || std::ranges::count(private_, target) == 0)
    return state->overridden.value_or(state->value);
  return std::ranges::count(private_, Target{Control::scene}) > 0 ? state->rest
                                                                  : state->scene_rest.value_or(state->rest);
}

void HomeAssistant::report(const Status& status, const Condition& condition) {
  const auto publish = [&](const std::string& entity, const std::string& payload) {
    publish_state(entity, payload, status.now);
  };
  const auto on_or_off = [](bool on) { return on ? "ON" : "OFF"; };
  const bool playing = std::get<double>(value_of({Control::playing}, status)) > 0.5;
  publish("playing", on_or_off(playing));
  for (const auto& [target, choices, hidden] : entities_) {
    ControlValue value = value_of(target, status);
    if (const auto* number = std::get_if<double>(&value))
      publish(entity_of(target), std::to_string(std::lround(scale_of(target.control) * *number)));
    if (target.control == Control::instrument && value != ControlValue(""))
      value = synth::instrument_named(std::get<std::string>(value)).name;
    for (const auto& [shown, name] : choices) {
      if (name == std::get<std::string>(value)) publish(entity_of(target), shown);
    }
  }
  const bool follows_switch = condition.activity == "playing" || condition.activity == "silent";
  const bool is_private = follows_switch && std::ranges::count(private_, Target{Control::playing}) > 0;
  publish("activity", !is_private ? condition.activity : playing ? "playing" : "silent");
  publish("health", health_of(condition));
  publish("problem", on_or_off(!condition.troubles.empty()));
  if (condition.occupied) publish("occupied", on_or_off(*condition.occupied));
}

void HomeAssistant::publish_state(const std::string& entity, const std::string& payload, Instant now) {
  Published& published = published_[entity];
  if (payload == published.payload || now < published.quiet_until) return;
  published = {payload, now + state_period};
  link_.publish(settings_.topic() + "/" + entity, payload);
}

}  // namespace tarrean
