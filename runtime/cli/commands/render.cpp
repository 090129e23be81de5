#include "runtime/cli/commands/render.h"

#include "base/platform/files.h"
#include "base/platform/status_line.h"
#include "base/text.h"
#include "base/user_error.h"
#include "runtime/cli/commands/soundtrack.h"
#include "runtime/core/midi_writer.h"
#include "runtime/core/simulation.h"
#include "runtime/core/sound_needs.h"
#include "runtime/daemon/input_file.h"
#include "runtime/outputs/sound/sound_output.h"
#include "runtime/outputs/sound/wav_writer.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr Duration longest_render = 48h;
/// `render` repeats itself unless told otherwise, so that a change of configuration is all that one hears.
constexpr std::uint64_t usual_render_seed = 1;

/// "OUT-lead.wav" and so on. Throws UserError for one that may not be written.
std::vector<WavWriter::Stem> stems_beside(const std::filesystem::path& mix, const Config& config,
                                          bool force) {
  std::vector<WavWriter::Stem> stems;
  for (const std::string& name : part_and_voice_names(config.voices)) {
    WavWriter::Stem stem{mix.parent_path() /
                         fmt::format("{}-{}{}", mix.stem().string(), name, mix.extension().string())};
    for (const int channel : channels_of(name, config.voices)) stem.channels.set(channel);
    check_output(stem.path, force);
    stems.push_back(stem);
  }
  return stems;
}

/// The file that a command writes: sound or MIDI, by the ending of its name.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& path, const Config& config, bool force, bool stems)
      : path_(path), speakers_(stems ? 2 : speaker_count(config)) {
    const std::string ending = lower_case(path.extension().string());
    if (ending == ".wav") {
      check_output(path, force);
      sound_.emplace(sound_of(config.outputs), speakers_,
                     stems ? stems_beside(path, config, force) : std::vector<WavWriter::Stem>());
      left_out_ = ~heard_channels(config.outputs);
    } else if (stems) {
      throw UserError("--stems needs a name that ends in .wav; a MIDI file has each part on its own channel");
    } else {
      check_midi_output(path, force, ", or in .wav for sound");
    }
  }

  Output& output() { return sound_ ? static_cast<Output&>(*sound_) : midi_; }

  /// `done` says how much of the composing is, from 0 to 1.
  void play(Simulation& simulation, Instant end, std::uint64_t seed, const std::function<double()>& done) {
    if (sound_ && end != Instant::max()) WavWriter::check_length(end, speakers_);
    StatusLine line;
    const auto show = [&](std::string_view work, double part) {
      if (line.due()) line.show(fmt::format("{}: {} {:.0f}%", path_.string(), work, 100 * part));
    };
    Conductor& conductor = simulation.conductor();
    for (int part = 0; part < part_count; ++part)
      conductor.mute(Part(part), left_out_[midi_channel(Part(part))]);
    conductor.mute_voices(left_out_);
    for (Instant reached{}; reached < end && simulation.now() == reached;) {
      reached = std::min(end, reached + 100ms);
      simulation.play_until(reached);
      show("composing", done());
      tell_visits(conductor.visits(), false, line);
    }
    simulation.finish();
    tell_visits(conductor.visits(), true, line);
    if (sound_) {
      sound_->write(path_, [&](double part) { show("synthesising", part); });
    } else {
      write_file(path_, midi_.bytes());
    }
    line.say(fmt::format("{}: {} notes in {}, seed {}", path_.string(), simulation.playhead().notes,
                         clock_face(simulation.now()), seed));
    if (!sound_) return;
    for (const WavWriter::Stem& stem : sound_->stems()) line.say(stem.path.string());
  }

 private:
  /// A render stores no visit. It says where they fall, so that their rules can be tried on a recording.
  void tell_visits(const std::vector<Visit>& visits, bool at_end, StatusLine& line) {
    for (const Visit& visit : visits) {
      if (visit.number <= visits_told_ || !(visit.over || at_end)) continue;
      visits_told_ = visit.number;
      line.say(fmt::format("visit {}: {} to {}{}", visit.number, clock_face(visit.began),
                           clock_face(visit.seen), visit.continues ? ", the same stay" : ""));
    }
  }

  std::uint64_t visits_told_ = 0;
  std::filesystem::path path_;
  int speakers_;
  std::bitset<MidiMessage::channels> left_out_;
  MidiWriter midi_;
  std::optional<WavWriter> sound_;
};

void describe_files_when_read(Config& config) {
  for (std::size_t index = 0; index < config.inputs.size(); ++index) {
    InputSettings& input = config.inputs[index];
    if (!input.recording) continue;
    input.recording = [from = config.sources[index], kind = input.kind, name = input.name] {
      Recording recording = from.open_file(kind);
      fmt::print(stderr, "{}: {}\n", name, describe_recording(recording, kind));
      return std::move(recording.samples);
    };
  }
}

}  // namespace

void render_command(const RenderOptions& options) {
  std::vector<std::string> changes = soundtrack_settings(options.music.config);
  const std::filesystem::path file = changes.empty() ? options.music.config : "";
  changes.insert(changes.end(), options.music.changes.begin(), options.music.changes.end());
  Config config = read_config(file, changes);
  OutputFile take(options.output, config, options.music.force, options.stems);
  describe_files_when_read(config);
  const std::uint64_t seed = choose_seed(options.music, config, usual_render_seed);
  Simulation simulation(config, seed, take.output());

  const std::optional<Instant> end =
      options.duration.empty() ? simulation.conductor().end_of_files() : parse_playing_time(options.duration);
  if (!end || *end <= 0s)
    throw UserError("no file input says how long to play: add --duration, as in --duration 10m");
  if (*end > longest_render) throw UserError("a render is limited to 48 hours: give a shorter --duration");
  for (const InputSettings& input : config.inputs) {
    if (input.recording || input.simulate || input.expression) continue;
    fmt::print(stderr,
               "{0} is a live input, and silent here: add --set input.{0}.file=FILE or --set "
               "input.{0}.simulate=true\n",
               input.name);
  }
  take.play(simulation, *end, seed, [&] { return to_seconds(simulation.now()) / to_seconds(*end); });
}

void generate_command(const GenerateOptions& options) {
  const Config whole = read_config(options.music.config, options.music.changes);
  PerformanceSettings config{.music = whole.music, .scenes = whole.scenes, .styles = whole.styles};
  for (SceneSettings& scene : config.scenes) scene.maps.clear();
  OutputFile take(options.output, whole, options.music.force, options.stems);
  const std::uint64_t seed = choose_seed(options.music, config, fresh_seed());
  Simulation simulation(config, seed, take.output());
  simulation.limit_bars(options.bars);
  take.play(simulation, Instant::max(), seed,
            [&] { return double(simulation.playhead().bar.number - 1) / double(options.bars); });
}

}  // namespace tarrean
