#include "runtime/commands/run.h"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "runtime/control/remote.h"
#include "runtime/live/live_outputs.h"
#include "runtime/live/live_performance.h"
#include "runtime/outputs/news.h"
#include "runtime/stage/stage_rig.h"
#include "runtime/web/dashboard.h"

namespace tarrean {

using namespace std::chrono_literals;

void run_command(const RunOptions& options) {
  boost::asio::io_context io(1);
  // First of all, so that a signal during the start is answered in the same way as a later one.
  boost::asio::signal_set signals(io, SIGINT, SIGTERM);
  // A terminal that closes ends the notes too, unless `nohup` said otherwise.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals.add(SIGHUP);
  signals.async_wait([&io](const boost::system::error_code&, int) { io.stop(); });
  // A JACK server or a reader of our log may go away.
  std::signal(SIGPIPE, SIG_IGN);

  const Config config = read_config(options.music.config, options.music.changes);
  const Instant end = options.duration.empty() ? Instant::max() : parse_playing_time(options.duration);
  if (!options.record.empty()) check_midi_output(options.record, options.music.force);
  const std::uint64_t seed = choose_seed(options.music, config, fresh_seed());

  StatusLine line;
  News news(line);
  Clock clock;
  Outputs audience;
  std::optional<Dashboard> dashboard;
  if (config.web) dashboard.emplace(config);
  LiveOutputs outputs(config, options.record);
  audience.add(outputs);
  if (dashboard) audience.add(*dashboard);
  if (outputs.states().empty() && !dashboard)
    line.say("nothing will be heard: add an [output.NAME] table, or --record TAKE.mid");
  Status status;
  {
    LivePerformance performance(io, config, audience, clock,
                                {.seed = seed, .say = [&line](const std::string& text) { line.say(text); }});
    StageRig stage(io, config, performance, outputs, clock);
    Remote remote(io, config, performance, outputs, clock);
    line.say(fmt::format("playing with seed {}; Ctrl-C ends it", seed));
    if (!performance.has_priority())
      line.say("real-time priority was refused: notes may be late under load (see docs/timing.md)");
    do {
      io.run_until(clock.point(std::min(end, clock.now() + (dashboard ? Dashboard::period : 200ms))));
      status = performance.status();
      std::vector<LiveOutputs::State> states = outputs.states();
      stage.report(states);
      remote.report(states);
      if (dashboard) {
        dashboard->attend(performance, states);
        // The token is shown to whoever sits at the terminal, and kept out of logs.
        states.push_back({"dashboard", dashboard->state(isatty(STDERR_FILENO))});
      }
      news.tell(status, states);
      if (line.due()) line.show(describe(status));
    } while (!io.stopped() && clock.now() < end);
  }
  outputs.close();
  const std::uint64_t dropped = status.playhead.dropped_notes;
  line.say(fmt::format("played {} notes in {}{}", status.playhead.notes, clock_face(status.now),
                       dropped ? fmt::format("; {} came too late, and were left out", dropped) : ""));
}

}  // namespace tarrean
