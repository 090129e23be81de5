#include "tools/bench/bench_waits.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <filesystem>

#include "base/platform/files.h"
#include "base/platform/hand_over.h"
#include "base/platform/scratch_folder.h"
#include "tools/bench/figure.h"
#include "tools/bench/made_recordings.h"
#include "tools/bench/workloads.h"
#include "tools/rigs/child_process.h"

namespace tarrean {
namespace {

double seconds_to_run(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_beside("tarrean"));
  const auto start = std::chrono::steady_clock::now();
  ChildProcess child(std::move(arguments));
  if (child.finish(std::chrono::minutes(20)) != 0) throw std::runtime_error(child.output());
  return to_seconds(std::chrono::steady_clock::now() - start);
}

double processor_seconds_of_children() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return double(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
         1e-6 * double(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

constexpr std::string_view strap_installation = R"(
input.strap = { kind = "heart_rate", file = "strap.csv" }
map = [{ from = "strap.heart_rate", to = "energy", in = [60, 160] },
       { from = "strap.heart_rate", to = "tempo", in = [60, 160] }]
)";

constexpr std::string_view visited_room = R"(
input.strap = { kind = "heart_rate", file = "strap.csv" }
signal.near.expr = "change(strap.heart_rate, 3s) > 0.3"
presence = { from = "near.value", empty_after = "10s", empty = "resting" }
scene.resting.energy = 0.1
visits.keep = "1d"
)";

/// The commands at one scale, in a folder of their own.
class Waits {
 public:
  Waits(std::vector<Figure>& figures, int scale) : figures_(figures), scale_(scale) {
    write_made_run(folder_.path(), 3600 * scale);
    write_made_ecg(folder_.path(), 1800 * scale);
    write_file(path("show.toml"), strap_installation);
  }

  void time_notes() {
    time("render", fmt::format("render {} h to MIDI", scale_),
         {"render", path("show.toml"), "-o", path("take.mid")});
    figures_.back().most = 20 * scale_;
    time("notes", fmt::format("notes of the {} h take", scale_), {"notes", path("take.mid")});
    time("generate", fmt::format("generate {} bars", 64 * scale_),
         {"generate", "--seed", "1", "--bars", std::to_string(64 * scale_), "-o", path("piece.mid")});
    write_file(path("room.toml"), visited_room);
    time_render("visits", fmt::format("{} min of visits to MIDI", 10 * scale_), "room.toml", 600 * scale_,
                "room.mid");
    std::filesystem::create_directory(path("songs"));
    seconds_to_run({"generate", "--seed", "1", "-o", path("song.mid")});
    for (int i = 0; i < 100 * scale_; ++i)
      std::filesystem::copy_file(path("song.mid"), path(fmt::format("songs/{}.mid", i)));
    time("evaluate", fmt::format("evaluate {} songs of 32 bars", 100 * scale_), {"evaluate", path("songs")});
  }

  void time_sound() {
    for (const auto& [key, font] :
         {std::pair{"fluid", "FluidR3Mono_GM"}, {"musescore", "MuseScore_General"}}) {
      const std::string file = fmt::format("/usr/share/sounds/sf3/{}.sf3", font);
      if (!std::filesystem::exists(file)) continue;
      time_render(fmt::format("piano_{}", key), fmt::format("{} min of {}'s piano", scale_, font),
                  "show.toml", 60 * scale_, "take.wav",
                  {"--set", fmt::format("output.speakers={{synth=true, soundfont='{}'}}", file)});
    }
    for (const Workload& workload : workloads(scale_)) {
      write_file(path("feature.toml"), workload.configuration);
      time_render(workload.key, workload.title + " to WAV", "feature.toml", workload.seconds, "take.wav");
      if (workload.key == "dance")
        time_render("stems", workload.title + " to stems", "feature.toml", workload.seconds, "take.wav",
                    {"--stems"});
    }
  }

  void time_recordings() {
    for (const std::string format : {"fit", "tcx", "gpx"})
      time_render(format, fmt::format("1 s of run.{}, which has {} h", format, scale_), "run." + format, 1,
                  "run.mid");
    for (const std::string format : {"csv", "edf", "hea"}) {
      time("analyze_" + format, fmt::format("analyze {} min of ecg.{} at 250 Hz", 30 * scale_, format),
           {"analyze", "ecg", path("ecg." + format)});
    }
  }

 private:
  std::string path(std::string_view name) const { return (folder_.path() / name).string(); }

  void time(std::string_view key, const std::string& title, std::vector<std::string> arguments) {
    const double before = processor_seconds_of_children(), seconds = seconds_to_run(std::move(arguments));
    figures_.push_back({fmt::format("{}_{}x_s", key, scale_), title, seconds, "s", std::nullopt,
                        fmt::format("{:.3f} s on the processor", processor_seconds_of_children() - before)});
  }

  void time_render(std::string_view key, const std::string& title, std::string_view input, int seconds,
                   std::string_view output, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"render", path(input), "--duration", fmt::format("{}s", seconds),
                                         "--force", "-o", path(output)});
    time(key, "render " + title, std::move(arguments));
  }

  std::vector<Figure>& figures_;
  int scale_;
  ScratchFolder folder_;
};

}  // namespace

void bench_waits_command(const BenchWaitsOptions& options) {
  std::vector<Figure> figures;
  for (const int scale : options.usual_only ? std::vector{1} : std::vector{1, 10}) {
    Waits waits(figures, scale);
    waits.time_notes();
    waits.time_sound();
    waits.time_recordings();
  }
  print_figures(figures, options.json);
}

}  // namespace tarrean
