#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "runtime/live/guarded_priority.h"
#include "runtime/live/latest.h"
#include "runtime/live/threads.h"
#include "runtime/performance/sequencer.h"

namespace tarrean {

/// The playing half of a live performance: the composer on one thread and the sequencer on another, which
/// never waits for the first. Its methods belong to the thread that made it, which reads the sensors and so
/// gets a GuardedPriority.
class Players {
 public:
  /// Composes the first step, starts `clock`, and plays.
  Players(std::uint64_t seed, const Steering& steering, const Levels& levels, Output& output, Clock& clock,
          Priority priority, const Sync& sync = {});

  /// Ends every note, and sends End.
  ~Players();

  void conduct(const Steering& steering, const Levels& levels);
  void panic();

  /// What a performer gives, which is laid over the conductor's steering.
  void play_along(const std::bitset<128>& held_keys, std::shared_ptr<const Theme> theme);
  void set_sync(const Sync& sync);

  /// Valid until the next call.
  const Playhead& playhead() { return playhead_.read(); }

  /// Whether the priority that was asked for was granted.
  bool has_priority() const { return has_priority_; }

  /// Throws what stopped the composer, if anything did.
  void check() const;

 private:
  void sequence() noexcept;
  void compose() noexcept;
  Steering latest_steering() const;

  const Clock& clock_;
  Composer composer_;
  Sequencer sequencer_;

  mutable std::mutex mutex_;  // guards this group; the sequencer's thread never takes it
  Steering steering_;
  std::bitset<128> held_keys_;
  std::shared_ptr<const Theme> theme_;
  std::exception_ptr failure_;

  Latest<Levels> levels_;
  Levels levels_written_;
  Latest<Sync> sync_;
  Sync sync_written_;
  std::atomic<bool> follows_ = false;
  Latest<Playhead> playhead_;
  std::atomic<std::int64_t> steps_wanted_ = 1;
  std::atomic<bool> panicking_ = false;
  std::atomic<bool> stopping_ = false;
  Bell sequencer_bell_;
  Bell composer_bell_;
  std::thread sequencer_thread_;
  std::thread composer_thread_;
  bool has_priority_ = false;
  std::optional<GuardedPriority> listening_;
};

}  // namespace tarrean
