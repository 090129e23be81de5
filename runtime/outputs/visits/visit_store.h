#pragma once

#include <atomic>

#include "base/platform/clock.h"
#include "base/platform/files.h"
#include "base/platform/mutex.h"
#include "runtime/outputs/visits/retention_clock.h"
#include "runtime/outputs/visits/visit_days.h"
#include "runtime/outputs/visits/visit_settings.h"

namespace tarrean {

/// What is known of one visit's page.
struct VisitPage {
  std::string began;  // local time, as "2027-01-31 14:05"
  double seconds = 0;
  std::int64_t notes = 0;
  bool finished = false;
  double saved_at = 0;  // by the RetentionClock
  std::uint64_t bytes = 0;
};

/// The folder of visits: each page's files for as long as they are to be kept, and the counts by day for
/// good. One thread changes it. Any may call what is const, which never waits for the disk.
class VisitStore {
 public:
  static constexpr std::string_view sound_file = "music.mp3", midi_file = "music.mid",
                                    picture_file = "picture.svg";

  /// Deletes what has expired. Throws UserError, also while another process has the folder.
  VisitStore(const VisitSettings& settings, ClockReading now);

  /// The folder must be the same.
  void configure(const VisitSettings& settings);

  /// Makes a page and its empty folder, and returns its secret id. Throws UserError.
  std::string begin_page(const std::string& began);
  /// Call when its files have changed. Only a finished page is ever deleted. Throws UserError.
  void note_page(const std::string& id, double seconds, std::int64_t notes, bool finished);

  /// Adds to a day, in memory until `save`. `stay`: the seconds that the visit has lasted so far.
  void count(const std::string& day, int visits, double seconds, double stay);
  /// The clock, and the counts if they have changed. Throws UserError.
  void save();

  /// Call about once a second. Deletes pages past `keep`, and then the oldest past the limits. Throws
  /// UserError.
  void sweep(ClockReading now);
  /// What is wrong, though all goes on. Empty if nothing is.
  std::string trouble() const;

  /// The page that the kiosk shows.
  struct Shown {
    std::string id;
    Clock::Point until{};
  };
  /// Any one thread tells which visit that is, and never waits. So a slow disk can neither take a link down
  /// nor leave a stranger's up.
  void show(std::uint64_t visit, Clock::Point until) { shown_visit_ = visit, shown_until_ = until; }
  /// The page of the latest visit; empty if it has none.
  void offer(std::uint64_t visit, const std::string& id);
  std::optional<Shown> shown() const;

  std::optional<VisitPage> find(const std::string& id) const;
  double seconds_left(const VisitPage& page) const;
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path folder_of(const std::string& id) const;
  VisitSettings settings() const;
  VisitDays days() const;

  struct Use {
    std::size_t pages = 0;
    std::uint64_t bytes = 0;
  };
  Use use() const;

 private:
  void load_clock();
  void load_page(const std::string& id);
  void remove_page(const std::string& id);

  const std::filesystem::path folder_;
  NameLock lock_;
  Duration swept_at_;
  double saved_at_ = 0;
  std::optional<double> crowded_at_;  // when a page last went before its time
  std::string days_refusal_;          // why their file is left alone
  bool days_changed_ = false;

  std::atomic<std::uint64_t> shown_visit_ = 0;
  std::atomic<Clock::Point> shown_until_{};

  mutable Mutex mutex_;  // held to change these, and by other threads to read them
  VisitSettings settings_;
  RetentionClock clock_;
  std::map<std::string, VisitPage> pages_;
  VisitDays days_;
  std::uint64_t offered_visit_ = 0;
  std::string offered_id_;
};

}  // namespace tarrean
