// The command line. Each command lives in runtime/commands/, and knows nothing of CLI11.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/text.h"
#include "base/user_error.h"
#include "runtime/commands/analyze.h"
#include "runtime/commands/bench_decode.h"
#include "runtime/commands/bench_sensors.h"
#include "runtime/commands/bench_stage.h"
#include "runtime/commands/bench_timing.h"
#include "runtime/commands/check.h"
#include "runtime/commands/devices.h"
#include "runtime/commands/monitor.h"
#include "runtime/commands/notes.h"
#include "runtime/commands/quality.h"
#include "runtime/commands/render.h"
#include "runtime/commands/run.h"
#include "runtime/commands/train.h"

namespace tarrean {
namespace {

constexpr int users_mistake = 2;

/// A subcommand, and the options that it will be called with.
template <class Options>
std::pair<CLI::App&, Options&> add(CLI::App& parent, const char* name, const char* summary,
                                   void (*command)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App* app = parent.add_subcommand(name, summary)->callback([=] { command(*options); });
  return {*app, *options};
}

void add_changes(CLI::App& app, MusicOptions& music) {
  app.add_option("--set", music.changes, "Change a configuration key, as in music.style=calm; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* add_music_options(CLI::App& app, MusicOptions& music) {
  add_changes(app, music);
  app.add_option("--seed", music.seed, "The same seed and input give the same music")->type_name("N");
  app.add_flag("--force", music.force, "Replace an existing output file");
  return app.add_option("CONFIG", music.config, "A TOML configuration, such as configs/demo.toml");
}

void add_playing_commands(CLI::App& root) {
  {
    auto [app, options] = add(root, "run", "Play live, until stopped", run_command);
    add_music_options(app, options.music)->required();
    app.add_option("--duration", options.duration, "Stop after so long, as in 30s or 1h30m");
    app.add_option("--record", options.record, "Keep the take as a MIDI file");
  }
  {
    auto [app, options] =
        add(root, "render", "Play from file inputs into a file, as fast as can be", render_command);
    add_music_options(app, options.music)->required();
    app.add_option("--duration", options.duration, "How long to play; by default, until the files end");
    app.add_option("-o,--output", options.output, "The file to write: NAME.mid, or NAME.wav for sound")
        ->required();
  }
  {
    auto [app, options] = add(root, "generate", "Compose without sensors", generate_command);
    add_music_options(app, options.music);
    app.add_option("--bars", options.bars, "How many bars; 32 by default")->check(CLI::Range(1, 100'000));
    app.add_option("-o,--output", options.output, "The file to write: NAME.mid, or NAME.wav for sound")
        ->required();
  }
  {
    auto [app, options] = add(root, "check", "Check a configuration, and say what it means", check_command);
    app.add_option("CONFIG", options.config, "A TOML configuration")->required();
    add_changes(app, options);
  }
}

void add_sensor_commands(CLI::App& root) {
  root.add_subcommand("devices", "List serial, MIDI, sound and Bluetooth devices")->callback(devices_command);
  {
    auto [app, options] =
        add(root, "monitor", "Show what arrives, and why anything is ignored", monitor_command);
    app.add_option("CONFIG", options.config, "Watch this configuration's inputs");
    app.add_option("--osc", options.osc, "HOST:PORT, or a host for every profile's port; repeatable")
        ->allow_extra_args(false);
    app.add_option("--serial", options.serial, "A board's path or USB identity");
    app.add_option("--baud", options.baud, "Its bit rate; 115200 by default")
        ->check(CLI::Range(50, 4'000'000));
    app.add_option("--bluetooth", options.bluetooth, "A strap's address, or a part of its name");
    app.add_option("--duration", options.duration, "Stop after so long, as in 30s");
  }
  {
    auto [app, options] = add(root, "analyze", "Run the live detectors over a recording", analyze_command);
    app.add_option("KIND", options.kind, "What was measured, such as ecg, ppg or accel")->required();
    app.add_option("FILE", options.file, "The recording")->required();
    app.add_option("--rate", options.rate, "Samples a second, for a file without times");
    app.add_option("--columns", options.columns, "Names, or numbers from 1")
        ->delimiter(',')
        ->allow_extra_args(false);
  }
}

void add_model_commands(CLI::App& root) {
  // Here for the help text alone: the trainer reads its own arguments.
  root.add_subcommand("train", "Learn a style from a folder of scores");
  {
    auto [app, options] = add(root, "notes", "Print a score's notes as the reader sees them", notes_command);
    app.add_option("SCORE", options.score, "A MIDI, ABC, kern or MusicXML file")->required();
  }
  {
    auto [app, options] = add(root, "quality", "Measure what the styles compose", quality_command);
    app.add_option("STYLE", options.styles, "Names, or paths of models; the shipped styles by default");
    app.add_option("--data", options.data, "The folder that the model was trained on");
    app.add_option("--emopia", options.emopia, "Check the labels against that set's quadrants");
    app.add_option("--hours", options.hours, "Play so long, and compare the last ten minutes with the first")
        ->check(CLI::Range(0.0, 10'000.0));
    app.add_option("--takes", options.takes, "For each figure; 25 by default")->check(CLI::Range(3, 10'000));
    app.add_option("--seed", options.seed, "1 by default");
  }
}

void add_bench_commands(CLI::App& root) {
  CLI::App& bench = *root.add_subcommand("bench", "Measure speed and timing; alone, all that needs no data");
  bench.require_subcommand(0, 1)->callback([&bench] {
    if (!bench.get_subcommands().empty()) return;
    bench_decode_command({});
    bench_timing_command({});
    bench_sound_command({});
    bench_dashboard_command({});
  });
  {
    auto [app, options] =
        add(bench, "decode", "The time of one word, at three sizes of network", bench_decode_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "sensors", "Score the detectors on annotated recordings", bench_sensors_command);
    app.add_option("FOLDER", options.folder, "Holds the sets of recordings")->required();
    app.add_flag("--each", options.each, "A line for every recording too");
    app.add_flag("--disguise", options.disguise, "Resample, bunch, rescale and invert them first");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "sound", "Each style's loudness, and the synthesiser's speed", bench_sound_command);
    app.add_option("--duration", options.duration, "Of each style; 1m by default");
    app.add_flag("--parts", options.parts, "The loudness of each part alone, too");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "dashboard", "Lateness and delay with 20 browsers open", bench_dashboard_command);
    app.add_option("--duration", options.duration, "20s by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] =
        add(bench, "timing", "Latency, lateness, start, memory and CPU", bench_timing_command);
    app.add_option("--duration", options.duration, "Of each of the three live runs; 10s by default");
    app.add_flag("--json", options.json, "Print JSON");
  }
}

void check_command_name(const CLI::App& root, std::string_view typed) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : root.get_subcommands({})) names.push_back(command->get_name());
  if (typed.starts_with('-') || std::ranges::count(names, typed) > 0) return;
  throw UserError("unknown command \"{}\": {}", typed, suggest_spelling(typed, names));
}

int run_command_line(int count, char** arguments) {
  CLI::App root("Tarrean turns a body's signals into music that is composed as it plays.", "tarrean");
  root.set_version_flag("--version", "tarrean " TARREAN_VERSION);
  add_playing_commands(root);
  add_sensor_commands(root);
  add_model_commands(root);
  add_bench_commands(root);
  root.require_subcommand(1);
  if (count < 2) {
    fmt::print(stderr, "{}", root.help());
    return users_mistake;
  }
  check_command_name(root, arguments[1]);
  if (arguments[1] == std::string_view("train")) hand_over_to_trainer(arguments + 2);
  try {
    root.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : users_mistake;
  }
  if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
  return 0;
}

}  // namespace
}  // namespace tarrean

int main(int count, char** arguments) try {
  return tarrean::run_command_line(count, arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "tarrean: %s\n", error.what());
  return dynamic_cast<const tarrean::UserError*>(&error) ? tarrean::users_mistake : 1;
}
