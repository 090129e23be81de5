#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "mapping/beat_follower.h"

namespace tarrean {
namespace {

/// Music that follows steps, each told 300 ms late.
class Walk {
 public:
  explicit Walk(const BeatSettings& settings = {}) : follower_(settings) {}

  /// Gives each footfall's distance from the nearest quarter note, in quarter notes.
  std::vector<double> go(int steps, double cadence, double jitter = 0) {
    std::vector<double> errors;
    for (int step = 0; step < steps; ++step) {
      wait(60 / cadence);
      errors.push_back(std::remainder(quarters_, 1));
      untold_.push_back(now_ + jitter * std::normal_distribution()(random_));
    }
    return errors;
  }

  void wait(double seconds) {
    const double ticks = std::ceil(seconds / 0.01);
    for (int tick = 0; tick < ticks; ++tick) {
      if (!untold_.empty() && untold_.front() + 0.3 <= now_) {
        follower_.hear(from_seconds(untold_.front()), from_seconds(now_));
        untold_.erase(untold_.begin());
      }
      tempos.push_back(follower_.tempo(from_seconds(now_), quarters_).value_or(84));
      quarters_ += tempos.back() / 60 * seconds / ticks;
      now_ += seconds / ticks;
    }
  }

  std::vector<double> tempos;  // about 100 a second

 private:
  BeatFollower follower_;
  std::vector<double> untold_;
  std::mt19937 random_{1};
  double now_ = 0, quarters_ = 0;
};

double worst(const std::vector<double>& errors) {
  return std::max(std::ranges::max(errors), -std::ranges::min(errors));
}

}  // namespace

TEST_CASE("The beat locks within 8 steps, from any tempo and phase") {
  for (const double cadence : {60, 75, 112, 170, 185}) {
    for (int start = 0; start < 10; ++start) {
      INFO(cadence, " from ", start);
      Walk walk;
      walk.wait(0.1 + start * 0.07);
      walk.go(7, cadence);
      CHECK(worst(walk.go(30, cadence)) < 0.1);
      CHECK(std::abs(walk.tempos.back() - cadence) < 1);
    }
  }
}

TEST_CASE("While the beat locks, the tempo overshoots the steps by little") {
  // The music is at 84. The nearer the steps are to that, the less of the phase is made up on the way.
  for (const double cadence : {84, 108, 165}) {
    const double most = cadence == 84 ? 0.16 : 0.06;
    for (int start = 0; start < 20; ++start) {
      INFO(cadence, " from ", start);
      Walk walk;
      walk.wait(0.1 + start * 0.036);
      walk.go(20, cadence);
      CHECK(std::ranges::max(walk.tempos) / cadence - 1 < most);
      CHECK(1 - std::ranges::min(walk.tempos) / 84 < most);
    }
  }
}

TEST_CASE("Once locked, jitter moves the tempo by at most 4 bpm in any second") {
  Walk walk;
  walk.go(20, 112, 0.03);
  walk.tempos.clear();
  CHECK(worst(walk.go(300, 112, 0.03)) < 0.15);
  double change = 0;
  for (std::size_t tick = 100; tick < walk.tempos.size(); ++tick) {
    change = std::max(change, std::abs(walk.tempos[tick] - walk.tempos[tick - 100]));
  }
  CHECK(change <= 4.001);
}

TEST_CASE("The beat coasts for 15 s and lets go, whatever stray steps follow") {
  Walk walk;
  walk.go(40, 165);
  walk.wait(15);
  CHECK(walk.tempos.back() == doctest::Approx(165).epsilon(0.01));
  walk.wait(0.5);
  walk.tempos.clear();
  walk.go(5, 12);
  CHECK(std::ranges::max(walk.tempos) == 84);
  walk.go(7, 158);
  CHECK(worst(walk.go(20, 158)) < 0.1);
}

TEST_CASE("The beat coasts through a red light, and locks again") {
  Walk walk({.coast = std::chrono::minutes(1)});
  walk.go(40, 165);
  walk.tempos.clear();
  walk.wait(45.17);
  CHECK(std::ranges::max(walk.tempos) < 166);
  CHECK(std::ranges::min(walk.tempos) > 164);
  walk.go(7, 158);
  CHECK(worst(walk.go(20, 158)) < 0.1);
}

TEST_CASE("A walk that breaks into a run is caught, and a missed step changes nothing") {
  Walk walk;
  walk.go(30, 110);
  walk.go(12, 165);
  CHECK(worst(walk.go(20, 165)) < 0.1);
  walk.wait(60 / 165.0);
  CHECK(worst(walk.go(20, 165)) < 0.02);
}

TEST_CASE("Events are folded into the tempo range") {
  const auto tempo_for = [](double cadence, const BeatSettings& settings) {
    Walk walk(settings);
    walk.go(40, cadence);
    return walk.tempos.back();
  };
  CHECK(tempo_for(45, {}) == doctest::Approx(90).epsilon(0.01));
  CHECK(tempo_for(170, {.slowest = 60, .fastest = 130}) == doctest::Approx(85).epsilon(0.01));
  CHECK(tempo_for(70, {.slowest = 100, .fastest = 110}) == doctest::Approx(110).epsilon(0.01));
}

TEST_CASE("A pulse that wavers at the edge of the range does not flip the tempo") {
  Walk walk;
  walk.go(20, 61);
  walk.tempos.clear();
  for (int breath = 0; breath < 10; ++breath) {
    walk.go(4, 57);
    walk.go(4, 62);
  }
  CHECK(std::ranges::max(walk.tempos) < 70);
}

TEST_CASE("With latency, the beat is played that much before the foot") {
  Walk walk({.latency = std::chrono::milliseconds(100)});
  CHECK(walk.go(40, 120).back() == doctest::Approx(0.2).epsilon(0.01));
}

TEST_CASE("Lead plays a few percent toward the target, and locks once it is reached") {
  Walk walk({.target = 170, .lead = 0.03});
  walk.go(40, 150);
  CHECK(walk.tempos.back() == doctest::Approx(154.5).epsilon(0.002));
  walk.go(60, 185);
  CHECK(walk.tempos.back() == doctest::Approx(179.45).epsilon(0.002));
  walk.go(80, 170);
  CHECK(worst(walk.go(20, 170)) < 0.05);
}

}  // namespace tarrean
