#pragma once

#include <functional>
#include <vector>

#include "mapping/input_report.h"
#include "runtime/core/conducted_input.h"
#include "runtime/core/conducted_parts.h"
#include "runtime/core/settings.h"

namespace tarrean {

/// If set, these see every reading that the maps are offered, and the samples behind them. Of a group, they
/// see the combined signals and the leader's samples and events.
struct InputObservers {
  std::function<void(std::size_t input, const Sample& sample)> on_sample;
  std::function<void(std::size_t input, const Reading& reading)> on_reading;
};

/// The conductor's inputs. It runs samples through their detectors, combines groups, works out the derived
/// signals, and passes the readings to the maps and the voices. Its levels are those of the last `update`.
class Intake final : public SignalLevels {
 public:
  /// Fetches the inputs' recordings. Throws UserError.
  Intake(const PerformanceSettings& settings, Mapper& mapper, ConductedParts& parts,
         const InputObservers& observers);

  /// Takes `fresh`'s inputs, but keeps those that have not changed. For each, it returns the index that it
  /// had if so. New files and simulated people start at `now`.
  std::vector<std::optional<std::size_t>> take_over(Intake&& fresh, Instant now);
  /// Gives the latest levels to maps that a reload has brought.
  void remind_maps(Instant now);

  /// A sample from a real sensor. The first that is believed sends the simulated person away.
  void hear(std::size_t input, const Sample& sample, Instant now);

  /// Takes what files, predictions and the simulated person have for `now`.
  void update(Instant now);

  void add_strike(const Strike& strike) { strikes_.push_back(strike); }
  /// Removes the strikes up to that time, and returns the last of them.
  std::optional<Strike> take_strike(Instant until);

  std::optional<double> level(SignalSource source) const override;
  bool is_present(std::size_t input, std::optional<std::uint64_t> member) const override;
  /// Of the first input that has this signal and is not lost.
  std::optional<double> first_live(Signal signal) const;

  void show_device(std::size_t input, InputStatus device) { inputs_[input].device = std::move(device); }
  std::vector<InputReport> reports(Instant now) const;
  std::optional<Instant> end_of_files() const;

 private:
  void offer(std::size_t input, const Sample& sample, Instant now);
  void offer_readings(std::size_t input, Instant now);
  void pass_on_events(std::size_t input, std::uint64_t member, Instant now);
  void note(std::size_t input, const Reading& reading);
  void combine_group(std::size_t input, Instant now);
  void derive_signals(Instant now);
  void dismiss_simulated_person();

  Mapper& mapper_;
  ConductedParts& parts_;
  const InputObservers& observers_;
  std::vector<ConductedInput> inputs_;
  std::vector<std::size_t> derived_;  // those of `inputs_` that have an expression, in the order of their use
  Instant updated_at_{}, next_combining_{};
  std::vector<Reading> readings_;
  std::vector<Strike> strikes_;  // not yet due
};

}  // namespace tarrean
