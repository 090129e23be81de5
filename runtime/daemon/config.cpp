#include "runtime/daemon/config.h"

#include <set>

#include "base/platform/files.h"
#include "base/platform/mutex.h"
#include "model/compose/steering.h"
#include "model/compose/theme.h"
#include "model/host/load.h"
#include "runtime/core/tables/tables.h"
#include "runtime/daemon/output_kinds.h"
#include "runtime/outputs/output_list.h"
#include "sensors/live/source_plan.h"

namespace tarrean {
namespace {

/// Gives the same theme again while its file is unchanged, so that a reload does not begin a new piece.
std::shared_ptr<const Theme> remembered_theme(const std::filesystem::path& score) {
  static Mutex mutex;
  static std::pair<std::filesystem::path, std::filesystem::file_time_type> known;
  static std::shared_ptr<const Theme> theme;
  const std::scoped_lock lock(mutex);
  std::error_code reported_on_loading;
  const std::pair wanted(score, last_write_time(score, reported_on_loading));
  if (wanted != known) theme = load_theme(score);
  known = wanted;
  return theme;
}

CommandPortSettings checked_port(const CommandPortSettings& port, const Entry& table, const Config& config) {
  const Entry osc = *table.find("osc");
  for (const SourceSettings& source : config.live_sources()) {
    if (!ports_overlap(port.local, plan_device(source).address)) continue;
    throw osc.error("input {} listens there, and a sensor port takes no commands: choose another",
                    source.name);
  }
  if (config.control && ports_overlap(port.local, config.control->local))
    throw osc.error("[control] listens there: choose another port");
  return port;
}

void check_inputs(const Config& config) {
  check_sources(config.live_sources());
  std::set<std::filesystem::path> recorded;
  for (std::size_t index = 0; index < config.inputs.size(); ++index) {
    const InputSettings& input = config.inputs[index];
    const InputSource& source = config.sources[index];
    // Two inputs under one name would share its limit, and roll each other's files away.
    if (!source.record.empty() && !recorded.insert(absolute(source.record).lexically_normal()).second)
      throw UserError("{}: input.{}.record: another input is recorded there: choose another name",
                      input.origin, input.name);
    if (input.source == InputSettings::Source::phones && !config.web)
      throw UserError(
          "{}: input.{}: phones join through the web server: add a [web] table with listen = "
          "\"0.0.0.0:8484\"",
          input.origin, input.name);
    if (source.mqtt && !config.mqtt)
      throw UserError("{}: input.{}: say where its topic is: add an [mqtt] table with broker = \"HOST\"",
                      input.origin, input.name);
  }
}

std::filesystem::path read_state_file(const Entry& table) {
  table.allow_only({"file"});
  const Entry file = table.need("file", "\"tarrean.state\"");
  if (file.text().empty()) throw file.error("name a file, or remove this table");
  return file.text();
}

}  // namespace

Config read_config(const std::filesystem::path& file, const std::vector<std::string>& changes) {
  return read_config_text(file.empty() ? "" : read_file(file, Entry::largest_text), file, changes);
}

Config read_config_text(const std::string& text, const std::filesystem::path& file,
                        const std::vector<std::string>& changes) {
  const Entry root = Entry::parse(text, file, changes);
  std::vector<std::string_view> tables(performance_tables.begin(), performance_tables.end());
  tables.insert(tables.end(), {"output", "web", "midi", "link", "control", "streams", "mqtt", "visits",
                               "recording", "state"});
  root.allow_only(tables);

  std::vector<InputSource> sources;
  const FileReaders files{
      [](const std::filesystem::path& path) { return is_regular_file(path); }, load_style, remembered_theme,
      [](const std::filesystem::path& path) { return read_file(path, Entry::largest_text); }};
  Config config{read_performance(
      root, files, [&](const Entry& table) { return read_input(table, sources.emplace_back()); })};
  config.file = file;
  config.text = text;
  config.changes = changes;
  config.sources = std::move(sources);
  config.sources.resize(config.inputs.size());  // a signal has no device
  if (const auto mqtt = root.find("mqtt")) config.mqtt = read_mqtt(*mqtt);
  if (const auto web = root.find("web")) config.web = read_web(*web);
  check_inputs(config);
  config.outputs = read_outputs(root, config.voices);
  config.stage = read_stage_tables(root, config.inputs);
  config.stage.latency = latency_of(config.outputs);
  for (const OutputSettings& output : config.outputs)
    config.stage.first_sync.sends_clock |= output.routing.clock;
  if (const auto control = root.find("control")) {
    control->allow_only({"osc", "allow", "reply_port"});
    config.control = checked_port(read_command_port(*control), *control, config);
  }
  if (const auto streams = root.find("streams"))
    checked_port(config.streams.emplace(read_streams(*streams, config)).port, *streams, config);
  if (const auto visits = root.find("visits")) config.visits = read_visits(*visits, config);
  if (const auto recording = root.find("recording")) config.recording = read_recording_limits(*recording);
  if (const auto state = root.find("state")) config.state_file = read_state_file(*state);
  for (const Entry& table : root.members()) config.written[table.key()] = table.written();
  return config;
}

std::vector<SourceSettings> Config::live_sources() const {
  std::vector<SourceSettings> live;
  for (const InputSource& source : sources) {
    if (source.live) live.push_back(*source.live);
  }
  return live;
}

InputTopics Config::topics() const {
  InputTopics topics;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].mqtt) topics[index] = *sources[index].mqtt;
  }
  return topics;
}

bool same_table(const Config& one, const Config& other, const std::string& name) {
  const auto text = [&](const Config& config) {
    const auto found = config.written.find(name);
    return found == config.written.end() ? std::nullopt : std::optional(found->second);
  };
  return text(one) == text(other);
}

}  // namespace tarrean
