#pragma once

#include <vector>

#include "model/pulse/pulse_network.h"

namespace tarrean {

/// Every prediction is told this many seconds before its time. It is more than the tolerance, so an echo of
/// the input could never count as right.
inline constexpr double prediction_lead = 0.061;
/// A prediction is right within so many seconds of an onset: five of the oscillators' frames.
inline constexpr double onset_tolerance = 0.0581;

struct PlannedOnset {
  double after = 0;  // seconds from the latest onset
  double likelihood = 0;
};

/// The predictions to tell, one after another, for as long as no onset comes: those that give the highest
/// expected F-measure. None is told sooner than `delay` seconds after the latest onset.
void plan_onsets(const IntervalOdds& odds, double delay, std::vector<PlannedOnset>& plan);

}  // namespace tarrean
