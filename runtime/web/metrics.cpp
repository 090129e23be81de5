#include "runtime/web/metrics.h"

#include <fmt/core.h>

#include <map>

#include "runtime/outputs/visits/visit_store.h"

namespace tarrean {
namespace {

std::string label(std::string_view key, std::string_view value) {
  std::string text = fmt::format("{}=\"", key);
  for (const char letter : value) {
    if (letter == '\\' || letter == '"' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text + '"';
}

/// Keeps the lines of one metric together, as the format demands.
class Metrics {
 public:
  void add(std::string_view name, std::string_view help, double value, std::string_view labels = "") {
    std::string& lines = families_[name];
    if (lines.empty()) {
      lines = fmt::format("# HELP tarrean_{0} {1}\n# TYPE tarrean_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
    }
    lines +=
        fmt::format("tarrean_{}{} {}\n", name, labels.empty() ? "" : fmt::format("{{{}}}", labels), value);
  }

  std::string text() const {
    std::string text;
    for (const auto& [name, lines] : families_) text += lines;
    return text;
  }

 private:
  std::map<std::string_view, std::string> families_;
};

void add_input(Metrics& metrics, const Status::Input& input) {
  const std::string name = label("input", input.name);
  metrics.add("input_up", "1 while a real signal is believed.",
              input.health == Status::Health::good && !input.simulated, name);
  metrics.add("input_quality", "From 0 to 1.", input.quality, name);
  if (input.age)
    metrics.add("input_age_seconds", "Since the last good sample.", to_seconds(*input.age), name);
  for (const Reading& reading : input.latest) {
    if (is_event(reading.signal) || reading.signal == Signal::quality) continue;
    metrics.add("signal", "The latest value of a signal.", reading.value,
                name + "," + label("signal", signal_names[int(reading.signal)]));
  }
  if (input.members) metrics.add("input_members", "People in a group.", double(*input.members), name);
  if (!input.device) return;
  const TrafficCounts& counts = input.device->counts;
  for (const auto& [result, count] : {std::pair{"good", counts.good},
                                      {"bad", counts.bad},
                                      {"ignored", counts.ignored},
                                      {"lost", counts.lost}}) {
    metrics.add("input_messages_total", "Packets, lines or notifications.", double(count),
                name + "," + label("result", result));
  }
}

void add_port(Metrics& metrics, const Status::Port& port) {
  for (const auto& [result, count] : {std::pair{"good", port.good},
                                      {"ignored", port.ignored},
                                      {"refused", port.refused},
                                      {"lost", port.lost}}) {
    metrics.add("port_messages_total", "OSC messages to a port that takes commands.", double(count),
                label("port", port.name) + "," + label("result", result));
  }
}

void add_visits(Metrics& metrics, const VisitStore& store) {
  constexpr std::size_t most_days = 31;
  const VisitDays days = store.days();
  VisitDay all;
  for (std::size_t left = days.size(); const auto& [date, day] : days) {
    all = {all.visits + day.visits, all.seconds + day.seconds};
    if (left-- > most_days) continue;
    metrics.add("day_visits", "Visits that began on a day.", double(day.visits), label("day", date));
    metrics.add("day_visit_seconds", "Their length together.", day.seconds, label("day", date));
  }
  metrics.add("visits_total", "Visits ever counted in this folder.", double(all.visits));
  metrics.add("visit_seconds_total", "Their length together.", all.seconds);
  const VisitStore::Use use = store.use();
  metrics.add("visit_pages", "Pages that are kept now.", double(use.pages));
  metrics.add("visit_bytes", "The size of their files.", double(use.bytes));
}

}  // namespace

std::string metrics_of(const Snapshot& snapshot, const VisitStore* visits) {
  const Status& status = snapshot.status;
  Metrics metrics;
  metrics.add("uptime_seconds", "Since the first beat.", to_seconds(status.now));
  metrics.add("tempo_bpm", "Quarter notes a minute, as played.", status.playhead.timeline.tempo().bpm());
  metrics.add("locked", "1 while the beat follows steps or heartbeats.", status.locked);
  metrics.add("notes_total", "Notes played.", double(status.playhead.notes));
  metrics.add("dropped_notes_total", "Notes that came too late to play.",
              double(status.playhead.dropped_notes));
  metrics.add("browsers", "Open dashboards.", double(snapshot.browsers));
  for (const ControlState& control : status.controls) {
    if (takes_names(control.target.control)) continue;
    metrics.add("control", "The value of a control.", control.number(),
                label("control", target_name(control.target)));
  }
  for (const Status::Input& input : status.inputs) add_input(metrics, input);
  for (const Status::Port& port : status.ports) add_port(metrics, port);
  if (!status.scene.empty())
    metrics.add("scene", "1 for the scene in force.", 1, label("scene", status.scene));
  if (const auto& workout = status.workout)
    metrics.add("workout_phase", "Counted from 1.", double(workout->number),
                label("workout", workout->workout));
  if (const auto& streams = status.streams) {
    metrics.add("streams", "Open personal streams.", double(streams->open));
    metrics.add("streams_limit", "How many there may be.", double(streams->limit));
    metrics.add("stream_notes_total", "Notes of all streams.", double(streams->notes));
    metrics.add("stream_late_notes_total", "Those not sent before their time.", double(streams->late_notes));
  }
  if (visits) add_visits(metrics, *visits);
  return metrics.text();
}

}  // namespace tarrean
