#include "tools/bench/arrivals.h"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <sndfile.hh>

#include <csignal>
#include <numeric>
#include <random>

#include "base/platform/scratch_folder.h"
#include "base/text.h"
#include "model/score/read_scores.h"
#include "tools/bench/measurements.h"
#include "tools/rigs/jack_listener.h"
#include "tools/rigs/jack_server.h"
#include "tools/rigs/loopback_sender.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr double framed_tempo = 173;  // whose sixteenths fall anywhere in a period
constexpr double frames_a_millisecond = JackServer::frames_a_second / 1000.0;
constexpr const char* port_to_the_ear = "output.a={midi='Tarrean', system='jack', connect='ear:in'}";

/// Where the take has a note, and where it arrived, in frames.
struct NoteFrames {
  double due, frame;
};

/// Holds the player's sequencer and composer still for `length`, as a busy host would.
void stall_threads(pid_t player, Duration length) {
  std::vector<pid_t> threads;
  for (const auto& task : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", player))) {
    const std::string name(trimmed(read_file(task.path() / "comm", 100)));
    if (name == "sequencer" || name == "composer") threads.push_back(std::stoi(task.path().filename()));
  }
  for (const pid_t thread : threads) {
    if (ptrace(PTRACE_SEIZE, thread, 0, 0) != 0)
      throw std::system_error(errno, std::generic_category(), "ptrace");
    ptrace(PTRACE_INTERRUPT, thread, 0, 0);
  }
  const Clock::Point end = std::chrono::steady_clock::now() + length;
  for (const pid_t thread : threads) waitpid(thread, nullptr, __WALL);
  std::this_thread::sleep_until(end);
  for (const pid_t thread : threads) ptrace(PTRACE_DETACH, thread, 0, 0);
}

/// Each note's distance from where the take has it, less the median of that within a second either way: the
/// server's clock is not the player's.
std::vector<double> frame_errors(const std::vector<NoteFrames>& notes) {
  std::vector<double> errors;
  for (const NoteFrames& note : notes) {
    std::vector<double> around;
    for (const NoteFrames& other : notes) {
      if (std::abs(other.due - note.due) <= JackServer::frames_a_second)
        around.push_back(other.frame - other.due);
    }
    errors.push_back(std::abs(note.frame - note.due - percentile(around, 50)) / frames_a_millisecond);
  }
  return errors;
}

std::vector<float> left_channel_of(const std::filesystem::path& wav) {
  SndfileHandle file(wav.c_str());
  std::vector<float> left;
  for (std::array<float, 2> frame{}; file.readf(frame.data(), 1) == 1;) left.push_back(frame[0]);
  return left;
}

/// Moves each hit to where `heard` is most like `rendered` at that hit. Hits at the files' edges are dropped.
std::vector<NoteFrames> find_in_sound(const std::vector<NoteFrames>& hits, std::span<const float> rendered,
                                      std::span<const float> heard) {
  constexpr long length = 768, reach = 1800;  // less than half a sixteenth
  std::vector<NoteFrames> found;
  for (const auto [due, near] : hits) {
    if (due < JackServer::frames_a_second || long(due) + length > std::ssize(rendered) ||
        long(near) + reach + length > std::ssize(heard))
      continue;
    const auto hit = rendered.subspan(std::size_t(due), length);
    const auto difference = [&](long frame) {
      return std::transform_reduce(hit.begin(), hit.end(), heard.begin() + frame, 0.0F, std::plus(),
                                   [](float one, float other) { return (one - other) * (one - other); });
    };
    std::pair best(HUGE_VALF, 0L);
    for (long frame = long(near) - reach; frame < long(near) + reach; ++frame)
      best = std::min(best, {difference(frame), frame});
    found.push_back({std::floor(due), double(best.second)});
  }
  return found;
}

void await_playing(ChildProcess& player) {
  if (!player.await("playing with seed"))
    throw std::runtime_error("the player did not start: " + player.output());
}

}  // namespace

Arrivals measure_arrivals(const std::string& program, Duration length, Duration stall) {
  const ScratchFolder folder;
  const auto command = [&](const char* verb, std::initializer_list<std::string> rest) {
    std::vector<std::string> line{program,
                                  verb,
                                  "/dev/null",
                                  "--seed",
                                  "1",
                                  "--set",
                                  fmt::format("music={{style='band', tempo={}, energy=0.8}}", framed_tempo),
                                  "--set",
                                  "output.b={synth=true, system='jack', parts=['drums'], reverb=0}"};
    line.insert(line.end(), rest);
    return line;
  };
  ChildProcess renderer(
      command("render", {"--duration", fmt::format("{}s", length / 1s), "-o", folder / "take.wav"}));
  if (renderer.finish(10min) != 0) throw std::runtime_error(renderer.output());

  const Clock clock;
  JackListener listener(clock, length + 10s);
  ChildProcess player(command("run", {"--record", folder / "take.mid", "--set", port_to_the_ear}));
  await_playing(player);
  listener.listen_to("Tarrean sound:left");
  for (const Instant end = clock.now() + length; clock.now() < end;) {
    std::this_thread::sleep_for(1s - stall);
    if (stall > 0s) stall_threads(player.id(), stall);
  }
  std::this_thread::sleep_for(500ms);
  player.signal(SIGTERM);
  player.finish();

  // The last few may have been on their way when the take ended, so there may be more onsets than notes.
  const std::vector<JackListener::Onset> onsets = listener.onsets();
  const Score take = read_scores(folder / "take.mid").at(0);
  if (onsets.size() < take.notes.size())
    throw std::runtime_error(
        fmt::format("{} of the take's {} notes arrived", onsets.size(), take.notes.size()));
  std::vector<NoteFrames> notes, hits;
  for (const Score::Note& note : take.notes) {
    notes.push_back(
        {note.onset * 60'000 / framed_tempo * frames_a_millisecond, double(onsets[notes.size()].frame)});
    const bool was_rendered = notes.back().due < to_seconds(length - 1s) * JackServer::frames_a_second;
    if (was_rendered && take.parts[note.part].drums && (hits.empty() || hits.back().due != notes.back().due))
      hits.push_back(notes.back());
  }
  const std::string& said = player.output();
  const std::size_t late = said.find(" came too late");
  return {frame_errors(notes),
          frame_errors(find_in_sound(hits, left_channel_of(folder / "take.wav"), listener.sound())),
          late == said.npos ? 0 : std::stod(said.substr(said.rfind(' ', late - 1)))};
}

std::vector<double> measure_accent_arrivals(const std::string& program, Duration length) {
  const Clock clock;
  const JackListener listener(clock);
  const LoopbackSender sender;
  ChildProcess player({program, "run", "/dev/null", "--seed", "1", "--set", "music={tempo=40, energy=0.2}",
                       "--set",
                       fmt::format("input.pad={{kind='onset', osc={}, address='/pad'}}", sender.port()),
                       "--set", "map={from='pad.onset', to='accent'}", "--set", port_to_the_ear});
  await_playing(player);
  std::vector<Instant> taps;
  std::thread pad([&] {
    // Uneven gaps, so that taps meet every phase of the period.
    std::minstd_rand random;
    std::this_thread::sleep_for(1s);
    for (const Instant end = clock.now() + length; clock.now() < end;) {
      taps.push_back(clock.now());
      sender.send_osc("/pad", 0.8F);
      std::this_thread::sleep_for(70ms + 1us * (random() % 40'000));
    }
  });
  // Or it could lose the processor between reading the clock and sending.
  set_up_thread(pad, "pad", Priority::real_time);
  pad.join();
  const std::vector<JackListener::Onset> onsets = listener.onsets();
  std::vector<double> delays;
  for (const Instant tap : taps) {
    const auto answer = std::ranges::find_if(onsets, [&](const auto& onset) { return onset.time > tap; });
    if (answer != onsets.end()) delays.push_back(1000 * to_seconds(answer->time - tap));
  }
  return delays;
}

}  // namespace tarrean
