#include <fmt/format.h>

#include <thread>

#include "base/platform/scratch_folder.h"
#include "tools/bench/bench_hosts.h"
#include "tools/bench/figure.h"
#include "tools/bench/measurements.h"
#include "tools/bench/workloads.h"
#include "tools/rigs/osc_client.h"
#include "tools/rigs/process_usage.h"
#include "tools/rigs/watched_player.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// A player whose commands, readings and music all pass through one client.
class OscTrial {
 public:
  /// `lines`: TOML, in which PORT stands for that of the readings.
  explicit OscTrial(std::string lines) {
    for (std::size_t at = 0; (at = lines.find("PORT", at)) != std::string::npos;)
      lines.replace(at, 4, std::to_string(readings));
    write_file(
        folder_ / "trial.toml",
        fmt::format(
            "music.style = 'dance'\ncontrol.osc = {}\noutput.app = {{ osc = {}, send = ['notes'] }}\n{}",
            commands, client.port(), lines));
    player_.emplace(std::vector<std::string>(), program_beside("tarrean"), folder_ / "trial.toml");
  }

  /// For two seconds, about every `gap`, calls `ask` with a count and waits for what `answers` it.
  void time(std::vector<Figure>& figures, const std::string& key, const std::string& title, Duration gap,
            const std::function<void(int)>& ask, const std::function<bool(int, const Message&)>& answers) {
    const CoreShare share(player_->process().id());
    const Clock clock;
    std::vector<double> delays;
    for (int count = 0; clock.now() < 2s; ++count) {
      const Instant asked = clock.now();
      ask(count);
      while (true) {
        const auto heard = client.receive(100ms);
        if (heard && answers(count, heard->message)) break;
        if (clock.now() > asked + 2s) throw std::runtime_error("no answer came to " + title);
      }
      delays.push_back(1e3 * to_seconds(clock.now() - asked));
      std::this_thread::sleep_until(
          clock.point(asked + gap + gap * (count % 7) / 29));  // at every phase of its timers
    }
    figures.push_back({key + "_ms", title, percentile(delays, 50), "ms", std::nullopt, spread(delays)});
    figures.push_back({key + "_cpu_percent", "  share of a core", share.percent(), "%"});
  }

  OscClient client;
  const int commands = OscClient::free_port(), readings = OscClient::free_port();

 private:
  ScratchFolder folder_;
  std::optional<WatchedPlayer> player_;
};

bool begins_with_numbers(const Message& message, std::string_view address, std::vector<double> numbers) {
  return message.address == address && message.fields.size() >= numbers.size() &&
         std::ranges::equal(numbers, std::span(message.fields).first(numbers.size()), {}, {},
                            &MessageField::number);
}

void time_commands(std::vector<Figure>& figures, int scale) {
  OscTrial trial("");
  const auto ask = [&](int count) {
    const auto send = [&](const char* control, const OscValue& value) {
      trial.client.send(trial.commands, fmt::format("/tarrean/{}", control), {value});
    };
    send("lead/instrument", std::string(count % 2 ? "harp" : "saw lead"));
    send("scale", std::string(count % 2 ? "dorian" : "minor pentatonic"));
    send("style", std::string(count % 2 ? "ambient" : "dance"));
    send("drums/level", float(count % 8) / 8);
    send("get", std::string("drums.level"));
  };
  trial.time(figures, fmt::format("commands_{}x", scale),
             fmt::format("4 commands and a get, {} a second", 10 * scale), 100ms / scale, ask,
             [](int, const Message& message) { return message.address == "/tarrean/value"; });
}

void time_signals(std::vector<Figure>& figures, int scale) {
  OscTrial trial(
      "input.knob = { kind = 'value', osc = PORT, address = '/knob' }\n"
      "map = [{ from = 'worked.value', to = 'cc.20', in = [0, 127], out = [0, 127], smooth = '0s' }]\n" +
      chained_signals(6 * scale, "knob.value"));
  const auto level = [](int count) { return float(20 + count % 2 * 50); };
  trial.time(
      figures, fmt::format("signals_{}x", scale),
      fmt::format("A reading through {} signals to a controller", 6 * scale), 20ms,
      [&](int count) { trial.client.send(trial.readings, "/knob", {level(count)}); },
      [&](int count, const Message& message) {
        return begins_with_numbers(message, "/tarrean/controller", {1, 20, level(count)});
      });
}

void time_voices(std::vector<Figure>& figures, int scale) {
  constexpr std::array channels{6, 7, 8, 9, 11, 12, 13, 14, 15, 16};
  std::string lines;
  for (int voice = 0; voice < scale; ++voice) {
    lines += fmt::format(
        "input.pad{0} = {{ kind = 'onset', osc = PORT, address = '/pad{0}' }}\n"
        "voice.own{0} = {{ from = 'pad{0}.onset', channel = {1} }}\n",
        voice, channels[voice]);
  }
  OscTrial trial(lines);
  std::this_thread::sleep_for(200ms);  // a voice is silent until the music has begun
  trial.time(
      figures, fmt::format("voices_{}x", scale), fmt::format("A tap to its note, with {} voices", scale),
      120ms / scale,
      [&](int count) { trial.client.send(trial.readings, fmt::format("/pad{}", count % scale), {0.8F}); },
      [&](int count, const Message& message) {
        return begins_with_numbers(message, "/tarrean/note", {double(channels[count % scale])});
      });
}

}  // namespace

void bench_osc_command(const BenchOscOptions& options) {
  std::vector<Figure> figures;
  for (const auto time : {time_commands, time_signals, time_voices}) {
    for (const int scale : {1, 10}) time(figures, scale);
  }
  print_figures(figures, options.json);
}

}  // namespace tarrean
