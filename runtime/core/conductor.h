#pragma once

#include <functional>
#include <vector>

#include "mapping/hours_limiter.h"
#include "runtime/core/intake.h"
#include "runtime/core/names.h"
#include "runtime/core/status.h"

namespace tarrean {

/// The listening half of a performance: samples go through detectors and maps, and come out as Steering for
/// the composer and Levels for the sequencer. Scenes, workouts, presence and hours are wired here, once for
/// every host. It is handed the time, and belongs to one thread.
class Conductor : public InputObservers {
 public:
  /// How often `update` is called, under either clock.
  static constexpr Duration period = std::chrono::milliseconds(10);

  /// Fetches the inputs' recordings. Throws UserError.
  explicit Conductor(const PerformanceSettings& settings);
  Conductor(Conductor&&) = delete;  // its parts refer to each other

  /// Becomes `fresh`, but keeps the overrides, the scene, the workout's place, and what it knows of each
  /// input and map that has not changed. New files and simulated people start at `now`.
  void take_over(Conductor&& fresh, Instant now);

  /// A sample from a real sensor. The first that is believed sends the simulated person away.
  void hear(std::size_t input, const Sample& sample, Instant now) { intake_.hear(input, sample, now); }

  /// Takes what files and the simulated person have for `now`, and brings the controls up to date.
  void update(Instant now, const Playhead& playhead);

  const Steering& steering() const { return steering_; }
  const Levels& levels() const { return levels_; }

  /// Holds a control at a value, from the next `update` until `release`. Throws UserError for a value that
  /// the control cannot take.
  void override_control(const ControlSetting& setting);
  void release(const Target& target) { mapper_.release(target); }
  void release_all();

  /// Goes to a scene on the next bar line, until something else chooses; "" is no scene. Holding the `scene`
  /// control instead shuts the others out, and its release leads back. Throws UserError for an unknown name.
  void choose_scene(const std::string& name);
  /// False if no scene has that MIDI program number.
  bool choose_scene_by_program(int program);
  /// The one in force.
  const std::string& scene() const { return mapper_.scene(); }

  /// Throws UserError for an unknown name.
  void start_workout(const std::string& name);
  Coach& coach() { return coach_; }

  /// What the event controls and the mutes take from outside the maps.
  void accent(const Strike& strike) { intake_.add_strike(strike); }
  void tap(Instant now) { mapper_.tap(now); }
  void mute(Part part, bool muted) { parts_.mute(part, muted); }
  void mute_voices(std::bitset<MidiMessage::channels> channels) { parts_.mute_voices(channels); }

  /// Ends every sounding note, through the levels.
  void panic() { ++levels_.panics; }

  /// What a performer gives: it is laid over the settings. A null theme leaves theirs.
  void play_along(const std::bitset<128>& held_keys, std::shared_ptr<const Theme> theme);
  void set_sync(const Sync& sync) { sync_ = sync; }
  const Sync& sync() const { return sync_; }

  /// Tells the time on the wall, as often as the hours are to be looked at. Until then it is open.
  void set_local_time(std::chrono::local_seconds time) { period_ = hours_.period_at(time); }

  /// A performance inside another takes that one's `house_limits`, which are its hours and a Pause by hand.
  void set_limits(const PlayLimits& limits) { outer_limits_ = limits; }
  PlayLimits house_limits() const;

  /// What is known of an input's device, for the status and for presence.
  void show_device(std::size_t input, InputStatus device) { intake_.show_device(input, std::move(device)); }

  /// When the last file ends. Empty without a file that does.
  std::optional<Instant> end_of_files() const { return intake_.end_of_files(); }

  /// The latest few, with [visits].
  const std::vector<Visit>& visits() const { return visits_.recent(); }

  Status status(Instant now, const Playhead& playhead) const;

  /// If set, it adds to each status what the conductor does not know.
  std::function<void(Status& status)> on_status;

 private:
  static constexpr Duration watch_period = std::chrono::milliseconds(100);  // of the room

  void follow_workout(Instant now);
  void watch_room(Instant now);
  void stage_room();
  void change_scene(Instant now, const Playhead& playhead);
  void resolve_names();
  void set_levels(Instant now);

  Mapper mapper_;
  ConductedParts parts_;
  Intake intake_;
  std::vector<WorkoutSettings> workouts_;
  Coach coach_;
  Styles styles_;
  Hours hours_;
  Period period_ = Period::open;
  HoursLimiter limiter_;
  PlayLimits limits_, outer_limits_;
  std::optional<PresenceSettings> presence_settings_;
  Presence presence_;
  VisitCutter visits_;
  Instant next_watch_ = watch_period;
  std::shared_ptr<const Theme> theme_, played_theme_;
  std::optional<Metre> chosen_metre_;
  Sync sync_;
  std::int8_t volume_ = Levels::unset;  // before the limits
  bool style_sets_tempo_;
  bool begun_ = false;
  std::string style_, key_, metre_, scale_;  // the names that `steering_` was made from
  Steering steering_;
  Levels levels_;
};

}  // namespace tarrean
