#include "runtime/outputs/status_line.h"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A paused terminal or a full pipe must not hold up the sensors, so what it cannot take is left out.
void print_if_room(std::string_view text) {
  pollfd error_stream{STDERR_FILENO, POLLOUT, 0};
  if (poll(&error_stream, 1, 0) == 1) std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string describe(const Status::Input& input, bool with_readings) {
  std::string text = input.name + (input.simulated ? " (simulated)" : "");
  if (input.members) text += fmt::format(" ({} members)", *input.members);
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

std::string clock_face(Duration time) {
  const auto seconds = std::chrono::round<std::chrono::seconds>(time).count();
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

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

StatusLine::StatusLine()
    : terminal_(isatty(STDERR_FILENO)),
      began_(std::chrono::steady_clock::now()),
      next_(began_ + (terminal_ ? 200ms : 2s)) {}

StatusLine::~StatusLine() { erase(); }

void StatusLine::show(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (!terminal_) {
    next_ = now + std::clamp<Duration>((now - began_) / 10, 2s, 10min);
    say(text);
    return;
  }
  next_ = now + 200ms;
  // With wrapping off, a long line is cut at the edge and can still be rewritten.
  print_if_room(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", text));
  showing_ = true;
}

void StatusLine::say(std::string_view text) {
  erase();
  print_if_room(fmt::format("{}\n", text));
}

void StatusLine::erase() {
  if (std::exchange(showing_, false)) print_if_room("\r\x1b[K");
}

}  // namespace tarrean
