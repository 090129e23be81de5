#include "runtime/commands/render.h"

#include "base/files.h"
#include "base/user_error.h"
#include "runtime/outputs/midi_writer.h"
#include "runtime/outputs/status_line.h"
#include "runtime/performance/simulation.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_render = 48h;
/// `render` repeats itself unless told otherwise, so that a change of configuration is all that one hears.
constexpr std::uint64_t usual_render_seed = 1;

/// `done` says how much of the work is, from 0 to 1.
void play_into_file(Simulation& simulation, Instant end, const MidiWriter& file,
                    const std::filesystem::path& path, std::uint64_t seed,
                    const std::function<double()>& done) {
  StatusLine line;
  for (Instant reached{}; reached < end && simulation.now() == reached;) {
    reached = std::min(end, reached + 2s);
    simulation.play_until(reached);
    if (line.due()) line.show(fmt::format("{}: {:.0f}%", path.string(), 100 * done()));
  }
  simulation.finish();
  write_file(path, file.bytes());
  line.say(fmt::format("{}: {} notes in {}, seed {}", path.string(), file.notes(),
                       clock_face(simulation.now()), seed));
}

}  // namespace

void render_command(const RenderOptions& options) {
  const Config config = read_config(options.music.config, options.music.changes);
  check_midi_output(options.output, options.music.force);
  const std::uint64_t seed = choose_seed(options.music, config, usual_render_seed);
  MidiWriter file;
  Simulation simulation(config, seed, file);

  const std::optional<Instant> end =
      options.duration.empty() ? simulation.conductor().end_of_files() : parse_playing_time(options.duration);
  if (!end || *end <= 0s)
    throw UserError("no file input says how long to play: add --duration, as in --duration 10m");
  if (*end > longest_render) throw UserError("a render is limited to 48 hours: give a shorter --duration");
  for (const InputConfig& input : config.inputs) {
    if (!input.live || input.simulate) continue;
    fmt::print(stderr,
               "{0} is a live input, and silent here: add --set input.{0}.file=FILE or --set "
               "input.{0}.simulate=true\n",
               input.name);
  }
  play_into_file(simulation, *end, file, options.output, seed,
                 [&] { return to_seconds(simulation.now()) / to_seconds(*end); });
}

void generate_command(const GenerateOptions& options) {
  const Config config{.music = read_config(options.music.config, options.music.changes).music};
  check_midi_output(options.output, options.music.force);
  const std::uint64_t seed = choose_seed(options.music, config, fresh_seed());
  MidiWriter file;
  Simulation simulation(config, seed, file);
  simulation.limit_bars(options.bars);
  play_into_file(simulation, Instant::max(), file, options.output, seed,
                 [&] { return double(simulation.playhead().bar.number - 1) / double(options.bars); });
}

}  // namespace tarrean
