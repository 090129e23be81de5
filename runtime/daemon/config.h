#pragma once

#include <map>

#include "runtime/control/midi/stage_settings.h"
#include "runtime/control/streams/streams_settings.h"
#include "runtime/core/settings.h"
#include "runtime/daemon/input_table.h"
#include "runtime/daemon/recording_limits.h"
#include "runtime/outputs/output_settings.h"
#include "runtime/outputs/visits/visit_settings.h"
#include "runtime/web/web_settings.h"

namespace tarrean {

/// A configuration file, checked: what decides the music, and the devices around it.
struct Config : PerformanceSettings {
  std::vector<InputSource> sources;  // one for each input
  std::vector<OutputSettings> outputs;
  std::optional<WebSettings> web;
  StageSettings stage;
  std::optional<CommandPortSettings> control;
  std::optional<StreamsSettings> streams;
  std::optional<MqttSettings> mqtt;
  std::optional<VisitSettings> visits;
  RecordingLimits recording;
  std::filesystem::path state_file;  // empty: nothing is remembered

  // What it was read from.
  std::filesystem::path file;
  std::string text;
  std::vector<std::string> changes;

  /// Each top-level table as TOML, without comments or layout.
  std::map<std::string, std::string> written;

  std::vector<SourceSettings> live_sources() const;
  InputTopics topics() const;
};

/// Whether two configurations say the same, or nothing, under "web" or the like.
bool same_table(const Config& one, const Config& other, const std::string& name);

/// Reads `file`, or nothing if that is empty, with each "KEY=VALUE" of `changes` laid over it.
/// Opens no device. Throws UserError, naming file, line and cure.
Config read_config(const std::filesystem::path& file, const std::vector<std::string>& changes = {});
/// The same for a text that stands in for the file's.
Config read_config_text(const std::string& text, const std::filesystem::path& file,
                        const std::vector<std::string>& changes);

}  // namespace tarrean
