#include "runtime/daemon/status_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/duration.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

std::string describe(const Status::Input& input, bool with_readings) {
  std::string text = input.name + (input.simulated ? " (simulated)" : "");
  if (input.members) text += fmt::format(" ({} member{})", *input.members, *input.members == 1 ? "" : "s");
  if (input.health == Status::Health::waiting) text += " waiting";
  if (input.health == Status::Health::doubted) text += " unclear";
  if (input.health == Status::Health::lost) text += " silent for " + clock_face(*input.age);
  const auto is_level = [](const Reading& reading) {
    return !is_event(reading.signal) && reading.signal != Signal::quality;
  };
  const auto level = std::ranges::find_if(input.latest, is_level);
  if (input.health == Status::Health::good && level != input.latest.end()) {
    text +=
        with_readings ? fmt::format(" {} {:.3g}", signal_names[int(level->signal)], level->value) : " good";
    if (input.age > 3s) text += fmt::format(" ({} ago)", clock_face(*input.age));
  }
  if (input.device && input.device->counts.bad > 0) text += fmt::format(", {} bad", input.device->counts.bad);
  if (input.device && input.device->counts.ignored > 0) {
    text += fmt::format(", {} ignored", input.device->counts.ignored);
  }
  return text;
}

}  // namespace

std::string describe(const Status& status, bool with_readings) {
  const Playhead& playhead = status.playhead;
  std::string text =
      fmt::format("{} bar {} {:<4}", clock_face(status.now), playhead.bar.number, playhead.chord.text());
  // A tempo that follows a heart is a reading too.
  if (with_readings || (status.maps.empty() && !status.workout)) {
    text += fmt::format(" {:.0f} bpm energy {:.2f}", playhead.timeline.tempo().bpm(),
                        status.controls[int(Control::energy)].number());
  }
  if (status.locked) text += " locked";
  if (status.controls[int(Control::playing)].number() == 0) text += " resting";
  if (!status.scene.empty()) text += " | scene " + status.scene;
  for (const Status::Input& input : status.inputs) text += " | " + describe(input, with_readings);
  if (status.streams) text += fmt::format(" | {}/{} streams", status.streams->open, status.streams->limit);
  for (const Status::Port& port : status.ports) {
    if (port.ignored > 0) text += fmt::format(" | {} {} ignored", port.name, port.ignored);
    if (port.refused > 0) text += fmt::format(" | {} {} refused", port.name, port.refused);
  }
  return text;
}

}  // namespace tarrean
