#include <fmt/core.h>

#include <cmath>
#include <random>

#include "base/duration.h"
#include "model/host/load.h"
#include "runtime/core/command.h"
#include "runtime/core/names.h"
#include "runtime/core/ordered_output.h"
#include "runtime/core/sound_events.h"
#include "runtime/daemon/config.h"
#include "runtime/outputs/switchboard.h"
#include "tools/endurance/endurance.h"
#include "tools/rigs/timekeeper.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

enum class Mishap {
  sensor_vanishes,
  sensor_lies,
  sensor_freezes,
  composer_stalls,
  suspension,
  reload,
  output_replaced,
  panic,
  command,
  synthesis
};
constexpr std::array<std::string_view, 10> mishap_names{"a sensor vanished",
                                                        "a sensor lied",
                                                        "a sensor froze",
                                                        "the composer stalled",
                                                        "the process was suspended",
                                                        "a reload",
                                                        "an output was replaced",
                                                        "a panic",
                                                        "a command",
                                                        "a synthesiser joined"};

constexpr std::chrono::local_seconds first_noon = std::chrono::local_days(2030y / 3 / 1) + 12h;

/// Nothing is opened: the simulation hands the conductor what these ports would.
Config exercise_config(const std::string& hours, std::uint64_t variant = 0) {
  return read_config(
      {}, {fmt::format("music.style={}", shipped_styles[variant % shipped_styles.size()]),
           "input.heart={kind='rr', osc=9000, address='/rr'}",
           "input.walk={kind='accel', osc=9000, address='/accel'}",
           fmt::format("input.knob={{kind='value', osc=9000, address='/knob', hold={}}}", 1 + variant % 20),
           "input.bikes={kind='power', osc=9000, address='/bike/{id}'}",
           "signal.effort.expr='(heart.heart_rate - resting(heart.heart_rate)) / 60'",
           "voice.pulse={from='heart.beat', instrument='heartbeat'}",
           "scene={empty={energy=0.1, glide='10s'}, sprint={energy=0.9, tension=0.6}}",
           "presence={from='walk.motion', empty_after='15s', empty='empty'}",
           "workout.climb.phases=[{length='2m', cadence=150, scene='sprint'}, {length='3m', zone=[90, 120]}]",
           fmt::format("hours={{open='{}', quiet='17:00-07:00'}}", hours),
           ("map=[{from='walk.step', to='beat', range=[60, 130]}, {from='knob.value', to='cc.1', in=[0, 1]},"
            "{from='heart.heart_rate', to='energy', in='auto', out=[0.2, 0.7], smooth='4s'},"
            "{from='bikes.power', to='tension', in=[50, 300]}, {from='effort.value', to='drums.level', "
            "in=[-1, 1]},"
            "{from='heart.hrv', to='mood', in='auto', smooth='10s'}]")});
}

/// Synthesises what it is played, as time goes by.
class Listener final : public Output {
 public:
  explicit Listener(const Instant& now) : now_(now), rendered_(now) {}

  void play(const Event& event) override {
    for (; rendered_ + 1ms <= now_; rendered_ += 1ms) {
      std::array<float, 2 * 48> samples;
      synthesiser_.render(std::array{samples.data(), samples.data() + 1}, 48, 2);
      for (const float sample : samples) is_sound &= std::abs(sample) <= 1;
    }
    play_on(synthesiser_, event);
  }

  bool is_sound = true;  // every sample was a number within full scale

 private:
  const Instant& now_;
  Instant rendered_;
  synth::Synthesiser synthesiser_{{}};
};

/// The loop of a Simulation, in which each part can be made to fail.
class FaultyPerformance {
 public:
  FaultyPerformance(std::uint64_t seed, const std::string& hours)
      : hours_(hours), random_(seed), conductor_(exercise_config(hours)), composer_(seed) {
    for (const InputSettings& input : exercise_config(hours).inputs)
      if (!input.expression)
        sensors_.push_back({input.group ? simulate_class(input.kind) : simulate_sensor(input.kind)});
    for (const char* style : shipped_styles) styles_.push_back(load_style(style));
    board_.plug(keeper);
    board_.plug(passing_.emplace(now_));
  }

  Instant now() const { return now_; }

  void play_for(Duration length) {
    for (const Instant end = now_ + length;;) {
      now_ = std::max(now_, std::min({sequencer_.next_due(), ordered_.next_due(), next_update_, end}));
      if (now_ >= end) return;
      if (now_ >= next_update_) update();
      sequencer_.advance(now_);
      ordered_.deliver_before(now_ + 1ns);
      for (; now_ >= composer_resumes_ && steps_ < sequencer_.playhead().steps_wanted; ++steps_) {
        sequencer_.inform(composer_, steps_);
        sequencer_.cue(composer_.next_step(conductor_.steering()));
      }
    }
  }

  /// Returns when the fault is over.
  void suffer(Mishap mishap) {
    // From 50 ms to 100 s, evenly in the logarithm.
    const Duration length = from_seconds(0.05 * std::pow(2000, double(random_() % 1000) / 1000));
    Sensor& sensor = sensors_[random_() % sensors_.size()];
    sensor.mishap = mishap;
    if (mishap == Mishap::composer_stalls) composer_resumes_ = now_ + length;
    if (mishap == Mishap::reload) conductor_.take_over(Conductor(exercise_config(hours_, random_())), now_);
    if (mishap == Mishap::panic) sequencer_.panic(now_);
    if (mishap == Mishap::command) obey(random_command(), conductor_, now_);
    if (mishap == Mishap::output_replaced) {
      board_.unplug(*passing_);
      stuck_elsewhere += passing_->ledger.stuck();
      board_.plug(passing_.emplace(now_));
    }
    if (mishap == Mishap::suspension) {
      // An output leaves out the notes that it slept through. Here they are played before it sleeps.
      for (; ordered_.next_due() != Instant::max(); ordered_.deliver_before(now_ + 1ns))
        now_ = std::max(now_, ordered_.next_due());
      now_ += length;
      keeper.allow_for_suspension();
    } else if (mishap == Mishap::synthesis) {
      const auto listener = std::make_unique<Listener>(now_);
      board_.plug(*listener);
      play_for(length);
      board_.unplug(*listener);
      sound_failed_ = !listener->is_sound;
    } else {
      play_for(length);
    }
    sensor.mishap.reset();
  }

  /// Whether notes sound and every sensor is believed, within a minute. Closed hours need no notes.
  bool recovers() {
    if (std::exchange(sound_failed_, false)) return false;
    const std::uint64_t notes = keeper.ledger.notes();
    std::vector<bool> believed(sensors_.size());
    for (const Instant limit = now_ + 1min; now_ < limit;) {
      play_for(1s);
      const Status status = conductor_.status(now_, sequencer_.playhead());
      for (std::size_t input = 0; input < believed.size(); ++input) {
        believed[input] = believed[input] || status.inputs[input].health == Status::Health::good;
      }
      if ((keeper.ledger.notes() > notes || status.silenced) && std::ranges::count(believed, false) == 0)
        return true;
    }
    return false;
  }

  void finish() {
    sequencer_.finish(now_);
    ordered_.deliver_before(Instant::max());
  }

  Timekeeper keeper{now_};
  std::uint64_t stuck_elsewhere = 0;

 private:
  struct Sensor {
    std::unique_ptr<Feed> feed;
    std::optional<Mishap> mishap;
    Sample last;
  };

  Command random_command() {
    using enum Command::Verb;
    const double level = double(random_() % 100) / 100;
    const std::array<Command, 7> commands{{{set, {{Control::energy}, level}},
                                           {set, {{Control::tempo}, 60 + 120 * level}},
                                           {release_all},
                                           {tap},
                                           {scene, {.value = "sprint"}},
                                           {start_workout, {.value = "climb"}},
                                           {next_phase}}};
    return commands[random_() % commands.size()];
  }

  void update() {
    constexpr std::array lies{0.0, -1.0, 1e300, 65535.0, 1e-300, HUGE_VAL, Sample::no_reading};
    for (std::size_t input = 0; input < sensors_.size(); ++input) {
      Sensor& sensor = sensors_[input];
      while (auto sample = sensor.feed->next(now_)) {
        if (sensor.mishap == Mishap::sensor_vanishes) continue;
        if (sensor.mishap == Mishap::sensor_freezes) sample->values = sensor.last.values;
        if (sensor.mishap == Mishap::sensor_lies) sample->values.fill(lies[random_() % lies.size()]);
        // Each hour brings a new class.
        if (sample->member != 0) sample->member += 100 * (now_ / 1h);
        conductor_.hear(input, sensor.last = *sample, now_);
      }
    }
    if (now_ % 1s < Conductor::period)
      conductor_.set_local_time(first_noon + std::chrono::floor<std::chrono::seconds>(now_));
    conductor_.update(now_, sequencer_.playhead());
    sequencer_.set_levels(conductor_.levels(), now_);
    next_update_ = (now_ / Conductor::period + 1) * Conductor::period;
  }

  std::string hours_;
  std::mt19937_64 random_;
  Instant now_{}, next_update_{}, composer_resumes_{};
  std::vector<Sensor> sensors_;
  std::vector<std::shared_ptr<const Style>> styles_;  // kept, so that loading one is not taken for growth
  Conductor conductor_;
  Composer composer_;
  std::int64_t steps_ = 0;
  bool sound_failed_ = false;
  std::optional<Timekeeper> passing_;  // an output that comes and goes
  Switchboard board_;
  OrderedOutput ordered_{board_};
  Sequencer sequencer_{ordered_, Sequencer::usual_lookahead};
};

}  // namespace

Endurance simulate_playing(Duration length, Duration fault_gap, std::uint64_t seed, const Progress& progress,
                           const std::string& hours, const std::atomic<bool>& stop) {
  std::mt19937_64 random(seed + 1);
  const auto performance = std::make_unique<FaultyPerformance>(seed, hours);
  const NoteLedger& ledger = performance->keeper.ledger;
  Endurance result;
  std::optional<std::int64_t> early_heap;
  while (performance->now() < length && !stop) {
    performance->play_for(
        std::min(length - performance->now(), fault_gap * std::int64_t(random() % 200) / 100));
    if (performance->now() >= length) break;
    const std::size_t mishap = random() % mishap_names.size();
    performance->suffer(Mishap(mishap));
    ++result.faults;
    if (!performance->recovers()) {
      result.failures.push_back(fmt::format("{}: {}", clock_face(performance->now()), mishap_names[mishap]));
    }
    result.stuck_notes = std::max(result.stuck_notes, ledger.stuck(performance->now() - 3min));
    if (!early_heap && performance->now() >= std::min<Duration>(length / 7, 24h)) early_heap = heap_in_use();
    progress(to_seconds(performance->now()) / to_seconds(length));
  }
  result.heap_growth = heap_in_use() - early_heap.value_or(heap_in_use());
  performance->finish();
  result.length = performance->now();
  result.notes = ledger.notes();
  result.stuck_notes = std::max(result.stuck_notes, ledger.stuck()) + performance->stuck_elsewhere;
  result.longest_note = ledger.longest();
  result.drift = performance->keeper.drift;
  result.latest_note = performance->keeper.latest;
  return result;
}

}  // namespace tarrean
