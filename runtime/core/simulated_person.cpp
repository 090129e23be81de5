#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "mapping/approach.h"
#include "runtime/core/feed.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

constexpr double turn = 2 * std::numbers::pi;

struct Activity {
  double until;    // seconds into the routine
  double cadence;  // steps a minute
  double effort;   // 0 to 1
};
constexpr std::array<Activity, 5> routine{
    {{15, 0, 0}, {45, 108, 0.4}, {85, 156, 1}, {105, 104, 0.3}, {120, 0, 0}}};

double bump(double x, double centre, double width) { return std::exp(-std::pow((x - centre) / width, 2)); }

struct Body {
  bool rests = false;
  double cadence = 0;
  double effort = 0;
  double strain = 0;  // the effort as heart and lungs follow it
  double steps = 0;   // these three count up, with the part of the current one
  double heartbeats = 0;
  double breaths = 0;
  double metres = 0;

  double heart_rate() const { return 64 + 92 * strain + 2.5 * (1 - strain) * std::sin(turn * breaths); }
  double speed() const { return 4 * effort; }

  void live(Instant now, Duration elapsed) {
    const double second = rests ? 0 : std::fmod(to_seconds(now), routine.back().until);
    const Activity& doing = *std::ranges::upper_bound(routine, second, {}, &Activity::until);
    if (doing.cadence > 0)
      cadence = cadence == 0 ? doing.cadence : approach(cadence, doing.cadence, elapsed, 3s);
    effort = approach(effort, doing.effort, elapsed, doing.cadence > 0 ? 1500ms : 400ms);
    strain = approach(strain, doing.effort, elapsed, 9s);
    const double minutes = to_seconds(elapsed) / 60;
    steps += cadence * minutes;
    heartbeats += heart_rate() * minutes;
    metres += speed() * to_seconds(elapsed);
    breaths += (9 + 18 * strain) * minutes;
  }
};

class SimulatedSensor final : public Feed {
 public:
  explicit SimulatedSensor(Kind kind, bool rests = false) : kind_(kind), body_{rests} {}

  std::optional<Sample> next(Instant now) override {
    if (time_ > now) return std::nullopt;
    const Sample sample = measure();
    gap_ = gap();
    time_ += gap_;
    body_.live(time_, gap_);
    return sample;
  }

 private:
  Duration gap() const {
    if (kind_ == Kind::heart_rate || kind_ >= Kind::cadence) return 1s;
    if (kind_ == Kind::rr || kind_ == Kind::onset) return from_seconds(60 / body_.heart_rate());
    return kind_ == Kind::ecg ? 4ms : 20ms;
  }

  /// From -1 to 1.
  double noise() { return 2.0 * double(random_()) / std::minstd_rand::max() - 1; }

  Sample measure() {
    const double beat = body_.heartbeats - std::floor(body_.heartbeats);
    const double after_beat = beat * 60 / body_.heart_rate();  // seconds
    const auto one = [&](double value) { return Sample{time_, {value}}; };
    switch (kind_) {
      case Kind::heart_rate:
        return one(std::round(body_.heart_rate()));
      case Kind::rr:
        return one(1000 * to_seconds(gap_));
      case Kind::ecg:
        return one(bump(after_beat, 0.08, 0.012) - 0.25 * bump(after_beat, 0.11, 0.012) +
                   0.2 * bump(beat, 0.55, 0.08) + 0.01 * noise());
      case Kind::ppg:
        return one(480 + 160 * bump(beat, 0.25, 0.13) + 50 * bump(beat, 0.55, 0.16) + noise());
      case Kind::accel: {
        const double bounce =
            9 * body_.effort * (std::cos(turn * body_.steps) + 0.3 * std::cos(2 * turn * body_.steps));
        const double sway = 1.5 * body_.effort * std::sin(turn * body_.steps / 2);
        return {time_, {sway + 0.05 * noise(), 0.05 * noise(), 9.81 + bounce + 0.05 * noise()}, 3};
      }
      case Kind::eda:
        return one(3 + 4 * body_.strain + 0.002 * noise());
      case Kind::breath:
        return one(std::sin(turn * body_.breaths) + 0.02 * noise());
      case Kind::onset:
        return one(1);
      case Kind::cadence:  // of a crank
        return one(body_.effort < 0.05 ? 0 : std::round(0.65 * body_.cadence));
      case Kind::power:
        return one(std::round(260 * body_.effort));
      case Kind::speed:
        return one(body_.speed());
      case Kind::distance:
        return one(body_.metres);
      case Kind::value:
        break;
    }
    return one(body_.strain);
  }

  Kind kind_;
  Body body_;
  Instant time_{};
  Duration gap_ = gap();
  std::minstd_rand random_;
};

class SimulatedClass final : public Feed {
 public:
  explicit SimulatedClass(Kind kind) : instructor_(kind), spread_(kind == Kind::cadence ? 0.01 : 0.08) {}

  std::optional<Sample> next(Instant now) override {
    if (member_ == 0 && !(sample_ = instructor_.next(now))) return std::nullopt;
    Sample own = *sample_;
    own.member = member_ + 1;
    own.values[0] *= member_ == 0 ? 0 : 1 + spread_ * offsets[member_];
    member_ = (member_ + 1) % offsets.size();
    return own;
  }

 private:
  static constexpr std::array offsets{0, 0, 1, -1, 2, -2, 3, -3};

  SimulatedSensor instructor_;
  double spread_;
  std::optional<Sample> sample_;
  std::size_t member_ = 0;
};

}  // namespace

std::unique_ptr<Feed> simulate_class(Kind kind) { return std::make_unique<SimulatedClass>(kind); }

std::unique_ptr<Feed> simulate_sensor(Kind kind, bool rests) {
  return std::make_unique<SimulatedSensor>(kind, rests);
}

}  // namespace tarrean
