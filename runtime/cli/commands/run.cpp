#include "runtime/cli/commands/run.h"

#include <malloc.h>

#include <fmt/core.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>

#include "base/platform/status_line.h"
#include "runtime/daemon/installation.h"
#include "runtime/daemon/service_manager.h"
#include "runtime/daemon/state_log.h"
#include "runtime/daemon/status_text.h"
#include "sensors/live/wakeup.h"

namespace tarrean {
namespace {

/// SIGINT and SIGTERM stop the loop. SIGHUP asks for a reload, unless it comes from our terminal's closing.
class StopAndReloadSignals {
 public:
  StopAndReloadSignals(boost::asio::io_context& io, ConfigWatch& watch)
      : io_(io), watch_(watch), signals_(io, SIGINT, SIGTERM, SIGHUP) {
    // A JACK server or a reader of our log may go away.
    std::signal(SIGPIPE, SIG_IGN);
    await();
  }

 private:
  void await() {
    signals_.async_wait([this](const boost::system::error_code&, int number) {
      if (number != SIGHUP || (had_terminal_ && !isatty(STDERR_FILENO))) return io_.stop();
      watch_.ask();
      await();
    });
  }

  boost::asio::io_context& io_;
  ConfigWatch& watch_;
  boost::asio::signal_set signals_;
  const bool had_terminal_ = isatty(STDERR_FILENO);
};

}  // namespace

void run_command(const RunOptions& options) {
  boost::asio::io_context io(1);
  std::vector<std::string> changes = options.music.changes;
  // Personal streams take their seeds from the configuration, whose numbers have 53 bits.
  if (options.music.seed) changes.push_back(fmt::format("music.seed={}", *options.music.seed % (1ULL << 53)));
  std::function<void(Revision)> on_revision;
  const TaskQueue revisions(io);
  ConfigWatch watch(options.music.config, changes, [&](Revision revision) {
    revisions.post(
        [&, shared = std::make_shared<Revision>(std::move(revision))] { on_revision(std::move(*shared)); });
  });
  // Before all that is slow, so that a signal during the start is answered in the same way as a later one.
  const StopAndReloadSignals signals(io, watch);

  Config config = read_config(options.music.config, changes);
  const Instant end = options.duration.empty() ? Instant::max() : parse_playing_time(options.duration);
  if (!options.record.empty()) check_midi_output(options.record, options.music.force);
  const std::uint64_t seed = choose_seed(options.music, config, fresh_seed());

  StatusLine line;
  StateLog log([&line](const std::string& text) { line.say(text); });
  Clock clock;
  Installation installation(io, std::move(config), options.record, seed, clock);
  malloc_trim(0);  // a network's weights were floats while they were packed
  on_revision = [&](Revision revision) {
    const std::string refusal = installation.revise(std::move(revision));
    log.tell_reload(options.music.config.string(), refusal, clock.now());
  };
  if (!installation.is_heard())
    line.say("nothing will be heard: add an [output.NAME] table, or --record TAKE.mid");
  line.say(fmt::format("playing with seed {}; Ctrl-C ends it", seed));
  if (!installation.has_priority())
    line.say("real-time priority was refused: notes may be late under load (see docs/timing.md)");

  Installation::Report report;
  {
    ServiceManager service;
    // The dashboard's token and the readings are shown to whoever sits at the terminal, and kept out of logs.
    const bool watched = isatty(STDERR_FILENO);
    do {
      io.run_until(clock.point(std::min(end, clock.now() + installation.period())));
      report = installation.serve(watched);
      service.show(report.condition);
      service.feed(report.status.now, report.status.playhead);
      log.tell(report.status, report.states);
      if (line.due()) line.show(describe(report.status, watched));
    } while (!io.stopped() && clock.now() < end);
  }
  installation.close();
  const Playhead& playhead = report.status.playhead;
  line.say(fmt::format("played {} notes in {}{}", playhead.notes, clock_face(report.status.now),
                       playhead.dropped_notes
                           ? fmt::format("; {} came too late, and were left out", playhead.dropped_notes)
                           : ""));
}

}  // namespace tarrean
