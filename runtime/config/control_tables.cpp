#include "runtime/config/tables.h"
#include "sensors/live/source_plan.h"

namespace tarrean {
namespace {

constexpr std::size_t most_subnets = 256;
constexpr std::size_t most_stream_inputs = 8;
constexpr std::size_t most_stream_maps = 32;

UdpAddress read_udp_address(const Entry& entry) {
  if (const auto address = parse_udp_address(entry.text())) return *address;
  throw entry.error("write a numeric address and a port from 1 to 65535, as in \"127.0.0.1:9001\"");
}

Topics read_topics(const Entry& table) {
  const auto send = table.find("send");
  if (!send) return usual_topics;
  Topics topics;
  for (const Entry& topic : send->items()) topics.set(topic.choice(topic_names));
  return topics;
}

CommandPortSettings read_port(const Entry& table, const Config& config) {
  const Entry osc = table.need("osc", "\"127.0.0.1:9001\"");
  CommandPortSettings port{read_udp_address(osc)};
  for (const InputConfig& input : config.inputs) {
    if (!input.live || !ports_overlap(port.local, plan_device(*input.live).address)) continue;
    throw osc.error("input {} listens there, and a sensor port takes no commands: choose another",
                    input.name);
  }
  if (config.control.port && ports_overlap(port.local, config.control.port->local))
    throw osc.error("[control] listens there: choose another port");
  if (const auto allow = table.find("allow")) {
    for (const Entry& sender : at_most(most_subnets, allow->items()))
      port.allow.push_back(sender.parsed(Subnet::parse));
    if (port.allow.empty()) throw allow->error("list at least one sender or subnet");
  } else if (!port.local.host.is_loopback()) {
    throw osc.error(
        "the network can reach this port, so say who may use it: add a line like allow = "
        "[\"192.168.1.0/24\"]");
  }
  if (const auto reply = table.find("reply_port")) port.reply_port = int(reply->whole_number({1, 65535}));
  return port;
}

/// [streams] holds inputs, maps, scenes and workouts as the file itself does.
Config read_each_stream(const Entry& table, const Config& config, const UdpAddress& port) {
  Config each{.music = config.music};
  if (const auto inputs = table.find("input")) {
    for (const Entry& input : at_most(most_stream_inputs, inputs->members()))
      each.inputs.push_back(read_stream_input(input, port));
  }
  if (const auto maps = table.find("map")) {
    for (const Entry& map : at_most(most_stream_maps, maps->items()))
      each.maps.push_back(read_map(map, each.inputs));
  }
  read_scenes(table, each);
  read_workouts(table, each);
  std::erase_if(each.music.rests,
                [](const ControlSetting& rest) { return rest.target.control == Control::scene; });
  return each;
}

StreamsSettings read_streams(const Entry& table, const Config& config) {
  table.allow_only({"osc", "allow", "reply_port", "limit", "idle", "ahead", "threads", "send", "input", "map",
                    "scene", "workout"});
  StreamsSettings streams{.port = read_port(table, config), .topics = read_topics(table)};
  if (const auto limit = table.find("limit")) streams.limit = limit->whole_number({1, 10'000});
  if (const auto idle = table.find("idle")) streams.idle = idle->duration({0.5, 86400});
  if (const auto ahead = table.find("ahead")) streams.ahead = ahead->duration({0.05, 5});
  if (const auto threads = table.find("threads")) streams.threads = int(threads->whole_number({1, 64}));
  streams.each = std::make_shared<Config>(read_each_stream(table, config, streams.port.local));
  for (const InputConfig& input : streams.each->inputs)
    streams.choices.push_back(plan_source(*input.live).choice);
  return streams;
}

}  // namespace

void read_osc_output(const Entry& table, Config& config) {
  table.allow_only({"osc", "send", "delay"});
  const Entry osc = *table.find("osc");
  OscOutputSettings output{table.key(), read_udp_address(osc), read_topics(table)};
  if (output.to.host.is_any()) throw osc.error("an output sends: give the receiver's own address");
  if (const auto delay = table.find("delay")) output.delay = delay->duration({0, 5});
  config.control.outputs.push_back(output);
}

void read_control_tables(const Entry& root, Config& config) {
  read_scenes(root, config);
  read_workouts(root, config);
  if (const auto control = root.find("control")) {
    control->allow_only({"osc", "allow", "reply_port"});
    config.control.port = read_port(*control, config);
  }
  if (const auto streams = root.find("streams")) config.control.streams = read_streams(*streams, config);
}

}  // namespace tarrean
