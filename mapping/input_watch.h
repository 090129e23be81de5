#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "sensors/signal.h"

namespace tarrean {

/// Empty when the detector has not changed its mind.
inline std::optional<double> quality_among(std::span<const Reading> readings) {
  std::optional<double> quality;
  for (const Reading& reading : readings) {
    if (reading.signal == Signal::quality) quality = reading.value;
  }
  return quality;
}

/// Decides whether an input is to be believed, and when it is lost.
class InputWatch {
 public:
  static constexpr double least_quality = 0.5;

  /// `hold`: how long the last good values stand before their controls glide to rest.
  explicit InputWatch(Duration hold) : hold_(hold), patience_(hold) {}

  /// For a sender that says nothing while its value stays the same.
  void allow_silence(Duration silence) { patience_ = std::max(hold_, silence); }

  /// A sample came.
  void hear(Instant now, std::optional<double> quality) {
    quality_ = quality.value_or(quality_);
    last_sample_ = now;
    if (trusted()) last_good_ = now;
  }

  void forget() {
    quality_ = 0;
    last_sample_ = last_good_ = std::nullopt;
  }

  double quality() const { return quality_; }
  bool trusted() const { return quality_ >= least_quality; }
  std::optional<Instant> last_good() const { return last_good_; }

  bool silent(Instant now) const { return !last_sample_ || now - *last_sample_ > patience_; }
  bool lost(Instant now) const { return trusted() ? silent(now) : !last_good_ || now - *last_good_ > hold_; }

 private:
  Duration hold_;
  Duration patience_;
  double quality_ = 0;
  std::optional<Instant> last_sample_;
  std::optional<Instant> last_good_;
};

}  // namespace tarrean
