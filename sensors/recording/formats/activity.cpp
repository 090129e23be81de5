#include "sensors/recording/formats/activity.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace tarrean {
namespace {

/// Of the values above 0; 0 if there are none.
double moving_median(const Track& track) {
  std::vector<double> moving;
  std::ranges::copy_if(track.values, std::back_inserter(moving), [](double value) { return value > 0; });
  if (moving.empty()) return 0;
  const auto middle = moving.begin() + std::ssize(moving) / 2;
  std::ranges::nth_element(moving, middle);
  return *middle;
}

Track speed_from(const Track& distance) {
  constexpr double least_span = 5;  // seconds; positions jitter by metres
  Track speed{.note = "worked out from the distance"};
  for (std::size_t from = 0, to = 1; to < distance.values.size(); ++to) {
    while (from + 1 < to && distance.times[to] - distance.times[from + 1] >= least_span) ++from;
    const double seconds = distance.times[to] - distance.times[from];
    if (seconds > 0)
      speed.add(distance.times[to], std::max(0.0, distance.values[to] - distance.values[from]) / seconds);
  }
  return speed;
}

void count_both_feet(RecordedActivity& activity) {
  constexpr double fastest_foot = 125;    // steps a minute; above it, an app has counted both already
  constexpr double longest_stride = 3.2;  // metres; a turn of a crank carries further
  Track& cadence = activity.cadence;
  const double usual = moving_median(cadence), speed = moving_median(activity.speed);
  if (usual == 0 || usual > fastest_foot) return;
  std::vector<RecordedActivity::Leg>& legs = activity.legs;
  if (legs.empty()) legs.push_back({0, speed > 0 && speed * 60 / usual < longest_stride});
  std::ranges::stable_sort(legs, {}, &RecordedActivity::Leg::start);
  for (std::size_t i = 0; i < cadence.values.size(); ++i) {
    const auto next = std::ranges::upper_bound(legs.begin() + 1, legs.end(), cadence.times[i], {},
                                               &RecordedActivity::Leg::start);
    if (!next[-1].on_foot) continue;
    cadence.values[i] *= 2;
    cadence.note = "doubled from one foot to both";
  }
}

}  // namespace

TrackFile tracks_of(RecordedActivity activity, std::string format) {
  if (moving_median(activity.speed) == 0) activity.speed = speed_from(activity.distance);
  count_both_feet(activity);
  TrackFile file{std::move(format)};
  const auto tracks = std::make_shared<std::vector<Track>>();
  double start = HUGE_VAL;
  for (const auto& [name, track] : {std::pair{"heart_rate", &activity.heart_rate},
                                    {"rr", &activity.rr},
                                    {"cadence", &activity.cadence},
                                    {"power", &activity.power},
                                    {"speed", &activity.speed},
                                    {"distance", &activity.distance}}) {
    // A device writes zeros for a sensor that it lacks.
    if (std::ranges::none_of(track->values, [](double value) { return value > 0; })) continue;
    // An interval is timed by its end.
    const double lead = track == &activity.rr ? track->values[0] / 1000 : 0;
    start = std::min(start, std::ranges::min(track->times) - lead);
    file.names.emplace_back(name);
    tracks->push_back(std::move(*track));
  }
  file.read = [tracks, start](std::size_t place) {
    Track track = (*tracks)[place];
    for (double& time : track.times) time -= start;
    return track;
  };
  return file;
}

}  // namespace tarrean
