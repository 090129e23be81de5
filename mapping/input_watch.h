#pragma once

#include <optional>
#include <span>

#include "mapping/knob_or_stream.h"
#include "mapping/watch_settings.h"
#include "sensors/detect/usual_gap.h"

namespace tarrean {

/// The last reading of that signal. For `quality`, it is empty when the detector has not changed its mind.
std::optional<double> latest_among(std::span<const Reading> readings, Signal signal);

/// Whether these readings say themselves that their sender is to be believed, as a newcomer's must.
bool shows_trust(std::span<const Reading> readings);

/// Decides whether an input is to be believed, and when it is lost.
/// It is believed while its detector's quality is at least a half, and lost once it has not been for its
/// hold. The hold follows the sender's own pace, and a knob that rests is not taken for a sender that has
/// gone.
class InputWatch {
 public:
  static constexpr double least_quality = 0.5;

  explicit InputWatch(const WatchSettings& settings = {}) : settings_(settings) {}

  /// A sample came, of which its detector made `readings`.
  void hear(Instant now, std::span<const Reading> readings);

  /// Instead of `hear`, for an input that others watch over, such as a group.
  void stand_in(std::optional<Instant> last_good, bool present);

  void forget() { *this = InputWatch(settings_); }

  double quality() const { return quality_; }
  bool trusted() const { return quality_ >= least_quality; }
  std::optional<Instant> last_good() const { return last_good_; }

  bool silent(Instant now) const;
  bool lost(Instant now) const;

 private:
  Duration hold() const;

  WatchSettings settings_;
  UsualGap gap_;
  KnobOrStream value_;
  bool is_level_ = false;  // it gives a rate or a value, and so may be a slow sender
  std::optional<bool> present_;
  double quality_ = 0;
  std::optional<Instant> last_sample_;
  std::optional<Instant> last_good_;
};

}  // namespace tarrean
