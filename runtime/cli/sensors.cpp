#include "runtime/cli/command_line.h"
#include "runtime/commands/analyze.h"
#include "runtime/commands/bench_pulse.h"
#include "runtime/commands/bench_sensors.h"
#include "runtime/commands/devices.h"
#include "runtime/commands/monitor.h"

namespace tarrean::cli {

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
    app.add_option("KIND", options.kind, "What was measured, such as ecg, ppg, accel or onset")->required();
    app.add_option("FILE", options.file, "The recording; for onset, also sound or MIDI")->required();
    app.add_option("--rate", options.rate, "Samples a second, for a file without times");
    app.add_option("--columns", options.columns, "Names, or numbers from 1")
        ->delimiter(',')
        ->allow_extra_args(false);
  }
}

void add_sensor_benches(CLI::App& bench) {
  {
    auto [app, options] =
        add(bench, "sensors", "Score the detectors on annotated recordings", bench_sensors_command);
    app.add_option("FOLDER", options.folder, "Holds the sets of recordings")->required();
    app.add_flag("--each", options.each, "A line for every recording too");
    app.add_flag("--disguise", options.disguise, "Resample, bunch, rescale and invert them first");
    app.add_flag("--json", options.json, "Print JSON");
  }
  {
    auto [app, options] = add(bench, "pulse", "Time the predictor of onsets and beats", bench_pulse_command);
    app.add_flag("--json", options.json, "Print JSON");
  }
}

}  // namespace tarrean::cli
