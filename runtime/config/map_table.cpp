#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "mapping/auto_range.h"
#include "runtime/config/tables.h"
#include "sensors/detect/detector.h"

namespace tarrean {
namespace {

constexpr Range any_number{-1e15, 1e15};

void read_from(const Entry& from, const std::vector<InputConfig>& inputs, MapSettings& map) {
  std::vector<std::string> valid;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    for (const Signal signal : signals_of(inputs[input].kind)) {
      valid.push_back(fmt::format("{}.{}", inputs[input].name, signal_names[int(signal)]));
      if (lower_case(valid.back()) != lower_case(trimmed(from.text()))) continue;
      map.input = input;
      map.signal = signal;
      return;
    }
  }
  if (inputs.empty()) throw from.error("there is no input: add an [input.NAME] table");
  const std::vector<std::string_view> names(valid.begin(), valid.end());
  throw from.error("unknown signal \"{}\": {}", from.text(), suggest_spelling(from.text(), names));
}

void read_beat(const Entry& table, MapSettings& map) {
  table.allow_only({"from", "to", "range", "offset", "target", "lead"});
  if (!is_event(map.signal)) {
    throw table.find("to")->error("\"beat\" takes events, such as step or beat; send {} to \"tempo\"",
                                  signal_names[int(map.signal)]);
  }
  if (const auto entry = table.find("range")) {
    const Range range = entry->range(limits_of(Control::beat));
    if (range.from >= range.to) throw entry->error("give the slowest tempo first, as in [80, 170]");
    map.beat.slowest = range.from;
    map.beat.fastest = range.to;
  }
  if (const auto offset = table.find("offset")) map.beat.latency = offset->duration({-1, 1});
  if (const auto target = table.find("target")) map.beat.target = target->number(limits_of(Control::beat));
  if (const auto lead = table.find("lead")) {
    map.beat.lead = lead->number({0, 0.1});
    table.need("target", "170, the cadence to lead toward");
  }
}

void read_in(const Entry& in, MapSettings& map) {
  map.learns_range = in.is_text() && lower_case(in.text()) == "auto";
  if (map.learns_range) return;
  if (!in.is_list()) throw in.error("write two numbers, as in [60, 160], or \"auto\"");
  map.in = in.range(any_number);
  if (map.in->from == map.in->to) throw in.error("the two ends must differ");
}

void read_out(const Entry& out, MapSettings& map) {
  const Control control = map.target.control;
  if (takes_names(control)) {
    for (const Entry& name : out.items()) map.names.push_back(read_name(name, control));
    if (map.names.empty()) throw out.error("list at least one name");
    return;
  }
  map.out = out.range(limits_of(control));
  if (control == Control::cc && std::max(map.out->from, map.out->to) <= 1 && map.out->from != map.out->to) {
    throw out.error("a controller runs from 0 to 127: write [0, 127] for all of it");
  }
}

/// A heart rate passed as it is would pin `energy` to 1 for ever.
void check_scale(const Entry& table, const MapSettings& map) {
  if (const auto curve = table.find("curve")) throw curve->error("a curve needs \"in\" or \"out\"");
  const Range signal = usual_range(map.signal);
  const Range limits = limits_of(map.target.control);
  if (map.signal == Signal::value || (signal.from < limits.to && signal.to > limits.from)) return;
  throw table.error("{} lies outside the {} to {} of {}: add in = [{}, {}] or in = \"auto\"",
                    signal_names[int(map.signal)], limits.from, limits.to, target_name(map.target),
                    signal.from, signal.to);
}

}  // namespace

MapSettings read_map(const Entry& table, const std::vector<InputConfig>& inputs) {
  table.allow_only({"from", "to", "in", "out", "curve", "smooth", "range", "offset", "target", "lead"});
  MapSettings map;
  read_from(table.need("from", "\"strap.heart_rate\""), inputs, map);
  map.target = table.need("to", "\"energy\"").parsed(parse_target);
  if (map.target.control == Control::beat) {
    read_beat(table, map);
    return map;
  }
  table.allow_only({"from", "to", "in", "out", "curve", "smooth"});
  if (takes_names(map.target.control)) table.need("out", "[\"...\", \"...\"], the names to choose among");
  if (const auto in = table.find("in")) read_in(*in, map);
  if (const auto out = table.find("out")) read_out(*out, map);
  if (const auto curve = table.find("curve")) map.curve = Curve(curve->choice(curve_names));
  if (const auto smooth = table.find("smooth")) map.smooth = smooth->duration({0, 86400});
  if (map.passes_as_is()) check_scale(table, map);
  return map;
}

}  // namespace tarrean
