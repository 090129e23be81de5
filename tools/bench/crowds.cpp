#include "tools/bench/crowds.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>

#include <csignal>
#include <deque>
#include <numbers>

#include "base/platform/scratch_folder.h"
#include "tools/bench/bad_straps.h"
#include "tools/bench/measurements.h"
#include "tools/rigs/loopback_phone.h"
#include "tools/rigs/osc_client.h"
#include "tools/rigs/process_usage.h"
#include "tools/rigs/watched_player.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// Calls `send` with each number in turn, at `rate` a second, and returns how many there were.
std::int64_t send_steadily(double rate, Duration length, const std::function<void(std::int64_t)>& send) {
  const Clock clock;
  std::int64_t sent = 0;
  for (Instant now{}; now < length; now = clock.now()) {
    // A sender that was held up does not make up for it with a burst that no crowd would send.
    for (int burst = 0; double(sent) < rate * to_seconds(now) && burst < rate / 100; ++burst) send(sent++);
    std::this_thread::sleep_for(100us);
  }
  return sent;
}

/// While it lives, this thread and the processes that it starts have only the first `count` of its cores.
/// Afterwards the thread has the others, if there are any.
class FirstCores {
 public:
  explicit FirstCores(int count) {
    sched_getaffinity(0, sizeof all_, &all_);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &all_)) CPU_SET(core, CPU_COUNT(&first_) < count ? &first_ : &others_);
    }
    sched_setaffinity(0, sizeof first_, &first_);
  }
  void step_aside() const {
    sched_setaffinity(0, sizeof others_, CPU_COUNT(&others_) > 0 ? &others_ : &all_);
  }
  ~FirstCores() { sched_setaffinity(0, sizeof all_, &all_); }

 private:
  cpu_set_t all_{}, first_{}, others_{};
};

double milliseconds_late(const OscClient::Heard& heard) {
  return 1000 * to_seconds(heard.arrival - heard.tag.value());
}

/// An OSC output that takes down how late each note arrives.
class NoteListener {
 public:
  /// As a value of --set.
  std::string output() const { return fmt::format("output.lights={{osc={}, send='notes'}}", client_.port()); }

  void listen() {
    while (client_.receive()) continue;
    thread_ = std::thread([this] {
      while (listening_) {
        const auto heard = client_.receive(10ms);
        if (heard && heard->message.address == "/tarrean/note")
          lateness_.push_back(milliseconds_late(*heard));
      }
    });
    real_time_ = set_up_thread(thread_, "lights", Priority::real_time);
  }

  Figure finish(const std::string& key, double dropped) {
    stop();
    return {key,
            real_time_ ? "Note lateness, p99" : "Note lateness, p99, no priority",
            percentile(lateness_, 99),
            "ms",
            2,
            fmt::format("{}; {} left out", spread(lateness_), dropped)};
  }

  ~NoteListener() { stop(); }

 private:
  void stop() {
    listening_ = false;
    if (thread_.joinable()) thread_.join();
  }

  OscClient client_;
  std::vector<double> lateness_;
  std::atomic<bool> listening_ = true;
  bool real_time_ = false;
  std::thread thread_;
};

/// Upward acceleration in m/s², at a cadence of that member's own.
double runner_bounce(std::int64_t member, double seconds) {
  return 9.8 + 6 * std::sin(2 * std::numbers::pi * seconds * double(150 + member % 21) / 60);
}

}  // namespace

std::vector<Figure> measure_class(int members, Duration length) {
  constexpr double sample_rate = 100;
  const OscClient gateway;
  const int port = OscClient::free_port();
  WatchedPlayer player(
      {"music.style=band",
       fmt::format("input.class={{kind='accel', osc={}, address='/runner/{{id}}/accel'}}", port),
       "map=[{from='class.cadence', to='tempo'}, {from='class.motion', to='energy', in=[0, 8]}]"});
  const CoreShare share(player.process().id());
  const std::int64_t sent = send_steadily(members * sample_rate, length, [&](std::int64_t number) {
    const std::int64_t member = number % members, round = number / members;
    gateway.send(port, fmt::format("/runner/{}/accel", member),
                 {0.3, 0.5, runner_bounce(member, double(round) / sample_rate)});
  });
  const double percent = share.percent();
  std::this_thread::sleep_for(500ms);
  const double heard = player.metric(R"(input_messages_total{input="class",result="good"})");

  std::vector<Figure> figures{
      {"class_packets_a_second",
       fmt::format("Packets from a class of {}", members),
       double(sent) / to_seconds(length),
       "/s",
       {},
       fmt::format("{} members, at a cadence of {:.0f}", player.metric(R"(input_members{input="class"})"),
                   player.metric(R"(signal{input="class",signal="cadence"})"))},
      {"class_lost", "Packets lost", double(sent) - heard, "", 0},
      {"class_cpu_percent", "Share of a core, the music included", percent, "%", 25}};
  for (const std::string combine : {"median", "mean"}) {
    figures.push_back({"bad_straps_" + combine + "_bpm",
                       "Five bad straps in 30 move the " + combine + ", worst",
                       shift_by_bad_straps(combine, 1), "bpm"});
  }
  return figures;
}

std::vector<Figure> measure_streams(int listeners, int cores, Duration length) {
  std::deque<OscClient> phones(listeners);
  const int port = OscClient::free_port();
  const FirstCores confinement(cores);
  WatchedPlayer player({"music.style=band",
                        fmt::format("streams={{osc={}, limit={}, threads={}}}", port, listeners, cores),
                        "streams.input.strap={kind='heart_rate', address='/runner/{id}/hr'}",
                        "streams.map=[{from='strap.heart_rate', to='tempo'}, {from='strap.heart_rate', "
                        "to='energy', in=[60, 180]}]"});
  confinement.step_aside();
  const ProcessUsage usage{player.process().id()};
  const double memory_before = usage.megabytes("VmRSS:");
  const CoreShare share(player.process().id());

  std::vector<pollfd> sockets;
  for (const OscClient& phone : phones) sockets.push_back({phone.descriptor(), POLLIN, 0});
  std::vector<double> earliness;
  std::vector<int> notes(listeners);
  double foreign = 0;
  const Clock clock;
  for (Instant next_reading{}; clock.now() < length; std::this_thread::sleep_for(2ms)) {
    const bool reads = clock.now() >= next_reading;
    if (reads) next_reading += 1s;
    poll(sockets.data(), sockets.size(), 0);
    for (int id = 0; id < listeners; ++id) {
      if (reads)
        phones[id].send(port, fmt::format("/runner/{}/hr", id),
                        {100 + id % 61 + 5 * std::sin(to_seconds(next_reading) / 5 + id)});
      while (const auto heard = sockets[id].revents ? phones[id].receive() : std::nullopt) {
        foreign += !heard->message.address.starts_with(fmt::format("/tarrean/stream/{}/", id));
        if (!heard->message.address.ends_with("/note")) continue;
        earliness.push_back(-milliseconds_late(*heard));
        ++notes[id];
      }
    }
  }
  const double late =
      std::max(player.metric("stream_late_notes_total"),
               double(std::ranges::count_if(earliness, [](double early) { return early < 0; })));
  return {
      {"streams_silent", fmt::format("Of {} listeners, those who heard no note", listeners),
       double(std::ranges::count(notes, 0)), "", 0},
      {"streams_late_notes", "Late notes", late, "", 0, fmt::format("of {}", earliness.size())},
      {"streams_least_notice_ms",
       "Least time from a note's arrival to its sound",
       percentile(earliness, 1e-9),
       "ms",
       {},
       fmt::format("median {:.0f}", percentile(earliness, 50))},
      {"streams_foreign", "Messages of another's stream", foreign, "", 0},
      {"streams_cpu_percent", fmt::format("Share of a core, confined to {}", cores), share.percent(), "%"},
      {"stream_mb", "Memory for each stream", (usage.megabytes("VmRSS:") - memory_before) / listeners, "MB",
       2}};
}

std::vector<Figure> measure_flood(int packets_a_second, Duration length) {
  const OscClient flooder;
  NoteListener lights;
  const int sensors = OscClient::free_port(), control = OscClient::free_port();
  WatchedPlayer player({"music={style='band', tempo=200, energy=0.9}",
                        fmt::format("input.knob={{kind='value', osc={}, address='/knob'}}", sensors),
                        "map={from='knob.value', to='mood'}", fmt::format("control.osc={}", control),
                        lights.output()});
  lights.listen();
  const CoreShare share(player.process().id());
  const std::int64_t sent = send_steadily(packets_a_second, length, [&](std::int64_t number) {
    const double level = double(number % 1000) / 1000;
    const int port = number % 2 ? control : sensors;
    switch (number / 2 % 4) {
      case 0:
        return flooder.send(port, port == control ? "/tarrean/tension" : "/knob", {level});
      case 1:
        return flooder.send(port, fmt::format("/unknown/{}", number), {level});
      case 2:
        return flooder.send(port, "/tarrean/energy", {2 + level});
      default:
        return flooder.send_packet(port, "not OSC at all");
    }
  });
  const double percent = share.percent();
  const Figure lateness = lights.finish("flood_note_lateness_p99_ms", player.metric("dropped_notes_total"));
  player.process().signal(SIGINT);
  player.process().finish();
  return {{"flood_packets_a_second", "Packets", double(sent) / to_seconds(length), "/s"},
          lateness,
          {"flood_cpu_percent", "Share of a core", percent, "%"},
          {"flood_log_lines", "Lines in the log, from start to end",
           double(std::ranges::count(player.process().output(), '\n'))}};
}

std::vector<Figure> measure_phones(int count, Duration length) {
  constexpr double message_rate = 30;  // of two samples each, as the page sends them
  const ScratchFolder folder;
  const std::filesystem::path certificate = make_certificate(folder / "bench.pem");
  NoteListener lights;
  WatchedPlayer player({"music={style='band', energy=0.9}", "web.certificate=" + certificate.string(),
                        "web.key=" + certificate.string(), "input.guests={kind='accel', join=true}",
                        "map={from='guests.step', to='beat'}", "voice.steps.from='guests.step'",
                        lights.output()});
  const std::string code = text_after("/join/#", player.fetch("/api/status"));
  lights.listen();
  std::deque<LoopbackPhone> phones;
  const Clock clock;
  // Each has a clock of its own.
  const auto on_phone = [](std::int64_t phone, double seconds) {
    return 1000 * seconds + 1e6 * double(phone + 1);
  };
  for (Instant next_sign{}; std::ssize(phones) < count;) {
    if (!phones.emplace_back(player.port(), code, certificate).is_in)
      throw std::runtime_error("a phone was not let in");
    if (clock.now() < next_sign) continue;
    next_sign = clock.now() + 250ms;  // those who wait show that they are there
    for (int phone = 0; phone < std::ssize(phones); ++phone)
      phones[phone].socket.send(fmt::format(R"({{"at":{:.1f}}})", on_phone(phone, to_seconds(clock.now()))));
  }
  const CoreShare share(player.process().id());
  const std::int64_t sent =
      2 * send_steadily(count * message_rate, length, [&](std::int64_t number) {
        const std::int64_t phone = number % count;
        const double now = to_seconds(clock.now());
        const auto row = [&](double time) {
          return fmt::format("[{:.1f},0.3,0.5,{:.1f}]", on_phone(phone, time), runner_bounce(phone, time));
        };
        phones[phone].socket.send(fmt::format(R"({{"at":{:.1f},"motion":[{},{}]}})", on_phone(phone, now),
                                              row(now - 0.5 / message_rate), row(now)));
      });
  const double percent = share.percent();
  std::this_thread::sleep_for(2s);  // a reading that is older is dropped
  const double heard = player.metric(R"(input_messages_total{input="guests",result="good"})");
  const double dropped = player.metric("dropped_notes_total");
  return {{"phones_readings_a_second",
           fmt::format("Readings from {} phones, over TLS", count),
           double(sent) / to_seconds(length),
           "/s",
           {},
           fmt::format("{} members", player.metric(R"(input_members{input="guests"})"))},
          {"phones_lost", "Readings lost", double(sent) - heard, "", 0},
          {"phones_late_notes", "Notes too late to play", dropped, "", 0},
          lights.finish("phones_note_lateness_p99_ms", dropped),
          {"phones_cpu_percent", "Share of a core, the music included", percent, "%"}};
}

}  // namespace tarrean
