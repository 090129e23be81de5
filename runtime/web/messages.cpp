#include "runtime/web/messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/all_maps.h"
#include "runtime/web/activity.h"
#include "runtime/web/health.h"
#include "runtime/web/setup.h"

namespace tarrean {
namespace {

using namespace to_json;

/// By name, with "2" before "10".
json::array people_of(const Status::Input& group) {
  std::vector<std::pair<std::string, MemberReport>> people;
  for (const MemberReport& member : group.people) people.emplace_back(name_of(member, group), member);
  std::ranges::sort(people, [](const auto& one, const auto& other) {
    return strverscmp(one.first.c_str(), other.first.c_str()) < 0;
  });
  return list_of(people, [](const auto& person) {
    return json::object{{"name", person.first},
                        {"state", MemberReport::state_names[int(person.second.state)]},
                        {"value", number(person.second.level)}};
  });
}

json::object input_of(const Status::Input& input, std::string_view excuse, bool with_people) {
  json::object signals;
  for (const Reading& reading : input.latest) {
    if (is_event(reading.signal) || reading.signal == Signal::quality) continue;
    signals[signal_names[int(reading.signal)]] = number(reading.value);
  }
  json::object object{{"name", input.name},
                      {"kind", kind_names[int(input.kind)]},
                      {"health", InputReport::health_names[int(input.health)]},
                      {"simulated", input.simulated},
                      {"quality", number(input.quality)},
                      {"age", input.age ? seconds(*input.age) : nullptr},
                      {"note", excuse.empty() ? gait_of(input) : excuse},
                      {"signals", std::move(signals)}};
  if (input.members && with_people) object["people"] = people_of(input);
  if (input.members) object["members"] = *input.members;
  if (const auto& device = input.device) {
    object["device"] = {{"state", device->state},
                        {"good", device->counts.good},
                        {"bad", device->counts.bad},
                        {"ignored", device->counts.ignored},
                        {"lost", device->counts.lost}};
  }
  return object;
}

json::object map_of(const Status::Map& map) {
  return {{"index", map.index},          {"from", map.from},      {"to", map.to},
          {"heard", number(map.heard)},  {"in", pair_of(map.in)}, {"value", value_of(map.value)},
          {"weight", number(map.weight)}};
}

json::object controls_of(const Status& status) {
  json::object controls;
  for (const ControlState& state : status.controls) {
    json::object control{{"value", value_of(state.value)}, {"held", state.overridden.has_value()}};
    if (!takes_names(state.target.control)) control["limits"] = pair_of(limits_of(state.target.control));
    controls[target_name(state.target)] = std::move(control);
  }
  return controls;
}

json::value workout_of(const std::optional<Coach::Place>& place) {
  if (!place) return nullptr;
  const Phase& phase = place->phase;
  const auto span_of = [](std::optional<Range> span) { return span ? json::value(pair_of(*span)) : nullptr; };
  return json::object{
      {"name", place->workout},           {"phase", phase.name},          {"number", place->number},
      {"phases", place->phases},          {"left", seconds(place->left)}, {"paused", place->paused},
      {"cadence", number(phase.cadence)}, {"zone", span_of(phase.zone)},  {"power", span_of(phase.power)}};
}

json::object port_of(const Status::Port& port) {
  return {{"name", port.name},          {"state", port.state},     {"good", port.good},
          {"ignored", port.ignored},    {"refused", port.refused}, {"lost", port.lost},
          {"complaint", port.complaint}};
}

json::value streams_of(const std::optional<Status::Streams>& streams) {
  if (!streams) return nullptr;
  return json::object{{"open", streams->open},
                      {"limit", streams->limit},
                      {"notes", streams->notes},
                      {"late_notes", streams->late_notes}};
}

json::value draft_of(const std::optional<Draft>& draft, Instant now) {
  using State = Rehearsal::Recording::State;
  if (!draft) return nullptr;
  json::array recordings;
  for (const auto& [input, recording] : draft->recordings) {
    const Duration length = recording.state == State::recording ? now - recording.began
                            : recording.samples                 ? recording.samples->back().time
                                                                : Duration();
    recordings.push_back(json::object{{"index", recordings.size()},
                                      {"input", input},
                                      {"state", Rehearsal::Recording::state_names[int(recording.state)]},
                                      {"seconds", seconds(length)}});
  }
  return json::object{{"file", draft->file},
                      {"unsaved", draft->unsaved},
                      {"can_save", draft->can_save},
                      {"set_aside", draft->set_aside != nullptr},
                      {"undo", draft->undo},
                      {"redo", draft->redo},
                      {"recordings", std::move(recordings)}};
}

json::object status_of(const Snapshot& snapshot, const PerformanceSettings& settings, bool with_people) {
  const Status& status = snapshot.status;
  const Playhead& playhead = status.playhead;
  const auto output_of = [](const ConnectionState& output) {
    return json::object{{"name", output.name}, {"state", output.words}};
  };
  const auto arrival_of = [](const Arrival& arrival) {
    return json::object{{"source", arrival.source},  {"what", arrival.what},
                        {"latest", arrival.latest},  {"count", arrival.count},
                        {"why", arrival.why_unused}, {"configuration", arrival.configuration}};
  };
  json::array inputs;
  for (const Status::Input& input : status.inputs) {
    json::object object = input_of(input, excuse_of(inputs.size(), status, settings), with_people);
    object["recordable"] = Rehearsal::can_record(settings.inputs[inputs.size()]);
    inputs.push_back(std::move(object));
  }
  const Activity activity = activity_of(snapshot, settings);
  return {
      {"now", seconds(status.now)},
      {"activity", json::object{{"state", activity.state}, {"title", activity.title}, {"why", activity.why}}},
      {"sounding", status.plays()},
      {"draft", draft_of(snapshot.draft, status.now)},
      {"quarters", number(playhead.timeline.quarters_at(status.now))},
      {"tempo", number(playhead.timeline.tempo().bpm())},
      {"locked", status.locked},
      {"bar", playhead.bar.number},
      {"metre", metre_text(playhead.bar.metre)},
      {"key", key_name(playhead.bar.key)},
      {"chord", playhead.chord.text()},
      {"scene", status.scene},
      {"workout", workout_of(status.workout)},
      {"ports", list_of(status.ports, port_of)},
      {"streams", streams_of(status.streams)},
      {"notes", playhead.notes},
      {"dropped_notes", playhead.dropped_notes},
      {"browsers", snapshot.browsers},
      {"join_link", snapshot.join_link.empty() ? nullptr : json::value(snapshot.join_link)},
      {"problems", list_of(problems_of(snapshot, settings))},
      {"controls", controls_of(status)},
      {"inputs", std::move(inputs)},
      {"maps", list_of(status.maps, map_of)},
      {"outputs", list_of(snapshot.outputs, output_of)},
      {"unused", list_of(snapshot.unused, arrival_of)}};
}

json::object music_of(std::span<const Event> events) {
  json::array notes, bars, chords;
  for (const Event& event : events) {
    const json::value time = seconds(event.time);
    if (const auto* bar = std::get_if<BarStart>(&event.what)) bars.push_back(json::array{time, bar->number});
    if (const auto* chord = std::get_if<ChordName>(&event.what))
      chords.push_back(json::array{time, chord->text()});
    const auto* message = std::get_if<MidiMessage>(&event.what);
    const bool begins = message && message->type() == MidiMessage::note_on;
    if (begins || (message && message->type() == MidiMessage::note_off)) {
      notes.push_back(
          json::array{time, message->channel(), message->number(), begins ? message->value() : 0});
    }
  }
  return {{"notes", std::move(notes)}, {"bars", std::move(bars)}, {"chords", std::move(chords)}};
}

}  // namespace

std::string status_json(const Snapshot& snapshot, const PerformanceSettings& settings) {
  return json::serialize(status_of(snapshot, settings, true)) + "\n";
}

std::string frame_json(const Snapshot& snapshot, const PerformanceSettings& settings,
                       std::span<const Event> music, const Traces& traces, bool with_people) {
  const auto stroke_of = [](const Traces::Stroke& stroke) {
    return json::array{seconds(stroke.time), stroke.input, number(stroke.low), number(stroke.high)};
  };
  const auto mark_of = [](const Traces::Mark& mark) {
    return json::array{seconds(mark.time), mark.input, signal_names[int(mark.signal)]};
  };
  return json::serialize(json::object{{"type", "frame"},
                                      {"status", status_of(snapshot, settings, with_people)},
                                      {"music", music_of(music)},
                                      {"strokes", list_of(traces.strokes, stroke_of)},
                                      {"marks", list_of(traces.marks, mark_of)}});
}

std::string greeting_json(const PerformanceSettings& settings, const PerformanceSettings* stream,
                          std::span<const Event> music) {
  return json::serialize(
      json::object{{"type", "greeting"}, {"setup", setup_of(settings, stream)}, {"music", music_of(music)}});
}

std::string setup_json(const PerformanceSettings& settings, const PerformanceSettings* stream) {
  return json::serialize(json::object{{"type", "setup"}, {"setup", setup_of(settings, stream)}});
}

std::string answer_json(std::string_view id, std::string_view refusal) {
  return json::serialize(json::object{{"type", "answer"}, {"id", id}, {"refusal", refusal}});
}

std::string error_json(std::string_view text) {
  return json::serialize(json::object{{"type", "error"}, {"text", text}});
}

}  // namespace tarrean
