#include "runtime/live/players.h"

#include <sys/prctl.h>

#include <utility>

namespace tarrean {

Players::Players(std::uint64_t seed, const Steering& steering, const Levels& levels, Output& output,
                 Clock& clock, Priority priority, const Sync& sync)
    : clock_(clock), composer_(seed), sequencer_(output), steering_(steering), levels_written_(levels) {
  levels_.write(levels);
  set_sync(sync);
  sequencer_.cue(composer_.next_step(latest_steering()));
  clock.start();
  sequencer_thread_ = std::thread(&Players::sequence, this);
  has_priority_ = set_up_thread(sequencer_thread_, "sequencer", priority);
  composer_thread_ = std::thread(&Players::compose, this);
  set_up_thread(composer_thread_, "composer", Priority::ordinary);
  if (priority == Priority::real_time) listening_.emplace();
}

Players::~Players() {
  stopping_ = true;
  sequencer_bell_.ring();
  composer_bell_.ring();
  sequencer_thread_.join();
  composer_thread_.join();
}

void Players::conduct(const Steering& steering, const Levels& levels) {
  levels_.write(levels);
  // The tempo can wait: the sequencer reads it when it wakes for the next step.
  const Levels before = std::exchange(levels_written_, levels);
  if (levels.controllers != before.controllers || levels.accent != before.accent ||
      levels.muted != before.muted)
    sequencer_bell_.ring();
  const std::scoped_lock lock(mutex_);
  steering_ = steering;
}

void Players::play_along(const std::bitset<128>& held_keys, std::shared_ptr<const Theme> theme) {
  const std::scoped_lock lock(mutex_);
  held_keys_ = held_keys;
  theme_ = std::move(theme);
}

void Players::set_sync(const Sync& sync) {
  if (std::exchange(sync_written_, sync) == sync) return;
  follows_ = sync.outside.has_value();
  sync_.write(sync);
  sequencer_bell_.ring();
}

Steering Players::latest_steering() const {
  const std::scoped_lock lock(mutex_);
  Steering steering = steering_;
  steering.held_keys |= held_keys_;
  if (theme_) steering.theme = theme_;
  // A clock does not tell its metre, and bars of the composer's choosing would leave the others'.
  if (follows_ && !steering.metre) steering.metre.emplace();
  return steering;
}

void Players::panic() {
  panicking_ = true;
  sequencer_bell_.ring();
}

void Players::check() const {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void Players::sequence() noexcept {
  // Without real-time priority, Linux would add 50 µs to every sleep.
  prctl(PR_SET_TIMERSLACK, 1);
  do {
    const Instant now = clock_.now();
    sequencer_.set_sync(sync_.read());
    sequencer_.set_levels(levels_.read(), now);
    sequencer_.advance(now);
    if (panicking_.exchange(false)) sequencer_.panic(now);
    const Playhead& playhead = sequencer_.playhead();
    playhead_.write(playhead);
    if (steps_wanted_.exchange(playhead.steps_wanted) != playhead.steps_wanted) composer_bell_.ring();
    if (!stopping_) sequencer_bell_.wait_until(clock_.point(sequencer_.next_due()));
  } while (!stopping_);
  sequencer_.finish(clock_.now());
}

void Players::compose() noexcept try {
  for (std::int64_t steps = 1; !stopping_;) {
    if (steps == steps_wanted_) {
      composer_bell_.wait();
      continue;
    }
    sequencer_.brief(composer_, steps);
    sequencer_.cue(composer_.next_step(latest_steering()));
    sequencer_bell_.ring();
    ++steps;
  }
} catch (...) {
  const std::scoped_lock lock(mutex_);
  failure_ = std::current_exception();
}

}  // namespace tarrean
