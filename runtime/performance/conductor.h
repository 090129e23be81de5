#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/inputs/feed.h"
#include "runtime/performance/status.h"
#include "sensors/detect/detector.h"

namespace tarrean {

/// The listening half of a performance: samples go through detectors and maps, and come out as Steering for
/// the composer and Levels for the sequencer. It is handed the time, and belongs to one thread.
class Conductor {
 public:
  /// How often `update` is called, under either clock.
  static constexpr Duration period = std::chrono::milliseconds(10);

  /// Reads the file inputs. Throws UserError.
  explicit Conductor(const Config& config);

  /// A sample from a real sensor. The first that is believed sends the simulated person away.
  void hear(std::size_t input, const Sample& sample, Instant now);

  /// Takes what files and the simulated person have for `now`, and brings the controls up to date.
  void update(Instant now, const Playhead& playhead);

  const Steering& steering() const { return steering_; }
  const Levels& levels() const { return levels_; }

  /// Holds a control at a value, from the next `update` until `release`. Throws UserError for a value that
  /// the control cannot take. A style that is new to this run is read here.
  void override_control(const ControlSetting& setting);
  void release(Target target);

  /// For a sender that says nothing while its value stays the same.
  void allow_silence(std::size_t input, Duration silence) { mapper_.watch(input).allow_silence(silence); }

  /// When the last file ends. Empty without a file that does.
  std::optional<Instant> end_of_files() const;

  Status status(Instant now, const Playhead& playhead) const;

  /// If set, these see every reading that the maps are offered, and the samples behind them.
  std::function<void(std::size_t input, const Sample& sample)> on_sample;
  std::function<void(std::size_t input, const Reading& reading)> on_reading;

 private:
  struct Input {
    std::string name;
    Kind kind;
    std::unique_ptr<Detector> detector;  // of the device
    std::unique_ptr<Feed> feed;
    std::unique_ptr<Detector> feed_detector;
    bool simulated;
    std::array<std::optional<Reading>, signal_names.size()> latest;
  };

  void detect(Detector& detector, const Sample& sample);
  void offer(std::size_t input, const Sample& sample, Instant now);
  void dismiss_simulated_person();
  void resolve_names();
  Status::Input input_status(std::size_t input, Instant now) const;

  std::vector<Input> inputs_;
  Mapper mapper_;
  bool style_sets_tempo_;
  std::vector<Reading> readings_;
  std::string style_, key_, metre_;  // the names that `steering_` was made from
  Steering steering_;
  Levels levels_;
};

}  // namespace tarrean
