#pragma once

#include "sensors/detect/dsp/usual_shape.h"
#include "sensors/detect/heart/qrs_candidates.h"

namespace tarrean {

/// What this person's beats, and the noise between them, have lately looked like.
/// It keeps the recent sizes, widths and swings, and running means of the shapes of the beat and its P wave.
/// A candidate is scored against those: by size while the signal is clean, and more by shape as the noise
/// grows.
class QrsLooks {
 public:
  /// Log odds, roughly, that the candidate is a beat, rhythm aside. `overdue` is in seconds: the longer no
  /// beat comes, the smaller the next may be, as an electrode may have shifted.
  double evidence(const QrsCandidate& candidate, double overdue) const;

  /// The same for a ventricular beat, which may be too wide and smooth to pass by `evidence`. It swings about
  /// as far as the usual beat, and much further than whatever else comes between the beats.
  double ventricular_evidence(const QrsCandidate& candidate) const;

  /// 0 while beats tower over all other bursts, 1 once these are as large.
  double noisiness(double time) const;

  void learn_beat(const QrsCandidate& beat);
  /// Call as soon as a beat is found. A burst just before it is taken for its P wave.
  void mark_beat(double time);
  void learn_noise(const QrsCandidate& burst);

  /// Bursts that were turned down must have been the beats: several alike and larger ones in a row, as when
  /// P or T waves were taken for beats, or several clear and smaller ones with no beat between them.
  bool is_mistaken() const { return rivals_in_a_row_ >= 4 || passed_over_ >= 3; }

  /// Correlation with the usual beat.
  double likeness(const QrsCandidate& candidate) const {
    return beat_shape_.likeness(aligned(candidate, beat_shape_));
  }

  bool knows_beats() const { return !sizes_.empty(); }
  double usual_width() const { return widths_.median(); }

 private:
  using Usual = UsualShape<24>;
  struct Burst {
    double time = 0, size = 0;
  };

  static Usual::Shape aligned(const QrsCandidate& candidate, const Usual& usual);
  double p_wave_likeness(const QrsCandidate& candidate) const {
    return p_wave_shape_.likeness(aligned(candidate, p_wave_shape_));
  }
  double noise_size(double time) const;

  Usual beat_shape_, rival_shape_, p_wave_shape_;
  QrsCandidate latest_noise_;
  Ring<double, 12> sizes_, widths_, swings_, p_wave_swings_;
  Ring<double, 32> noise_swings_;
  Ring<Burst, 16> noise_;
  double beat_at_ = 0;
  int rivals_in_a_row_ = 0, passed_over_ = 0;
};

}  // namespace tarrean
