#include "model/train/training_loop.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <optional>
#include <utility>

#include "base/platform/files.h"
#include "base/user_error.h"
#include "model/train/backend.h"
#include "model/train/learner.h"

namespace tarrean {
namespace {

constexpr double most_seconds_unsaved = 30;

double wall_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
double cpu_clock() { return double(std::clock()) / CLOCKS_PER_SEC; }

std::string clock_time(double seconds) {
  return fmt::format("{}:{:02}", long(seconds) / 60, long(seconds) % 60);
}

/// A short warm-up, a plateau, then a long straight descent.
double schedule(std::int64_t step, double done) {
  return std::min({double(step) / 20, 1.0, std::max(0.02, (1 - done) / 0.7)});
}

Checkpoint starting_point(const Lesson::Outline& outline, const TrainingPlan& plan) {
  const auto path = plan.checkpoint_path();
  Checkpoint afresh{outline.job, {}, outline.first_weights};
  if (plan.output.empty() || !std::filesystem::exists(path)) return afresh;
  Checkpoint saved = read_checkpoint(path);
  if ((saved.job != outline.job && !saved.first_version) ||
      !same_shapes(saved.weights, outline.first_weights)) {
    if (plan.force) return afresh;
    throw UserError(
        "{} is from another job ({}; this one has {}): choose another output, or add --force to start afresh",
        path.string(), saved.job, outline.job);
  }
  if (saved.first_version || !std::filesystem::exists(plan.output) ||
      !same_shapes(saved.best_weights, saved.weights))
    saved.progress.best_bits = Progress().best_bits;
  fmt::print(stderr, "resuming from {} after {}\n", path.string(), clock_time(saved.progress.seconds));
  return saved;
}

class TrainingRun {
 public:
  TrainingRun(Lesson& lesson, const TrainingPlan& plan, const Checkpoint& start)
      : lesson_(lesson),
        outline_(lesson.outline),
        plan_(plan),
        progress_(start.progress),
        best_weights_(start.best_weights),
        learner_(lesson, start, plan) {}

  Trained run() {
    // The checkpoint comes before the output, so that a kill never leaves an output that blocks a second try.
    if (progress_.steps == 0) save();
    // Adapting must never end worse than it began, so the starting weights are the first to beat.
    assess();
    count_time();
    int assessed = int(done() * outline_.assessments);
    while (done() < 1) {
      learn();
      count_time();
      if (int(done() * outline_.assessments) > assessed) {
        assessed = int(done() * outline_.assessments);
        assess();
      } else if (progress_.seconds > saved_at_ + most_seconds_unsaved) {
        report("");
        save();
      }
    }
    if (best_weights_.empty()) throw std::runtime_error("training failed: the held-out loss is not a number");
    if (!plan_.output.empty()) {
      std::filesystem::remove(plan_.checkpoint_path());
      if (!plan_.quiet) {
        fmt::print(stderr, "wrote {}: {:.2f} bits a {} held out, after {:.0f} {}s\n", plan_.output.string(),
                   progress_.best_bits, outline_.counted, items(), outline_.item);
      }
    }
    return {std::move(best_weights_), progress_, items()};
  }

 private:
  double items() const { return double(progress_.steps) * outline_.items_a_step; }

  double done() const {
    const auto share = [](double spent, double budget) { return budget > 0 ? spent / budget : 0; };
    return std::min(1.0, std::max({share(progress_.seconds, plan_.seconds),
                                   share(progress_.cpu_seconds, plan_.cpu_seconds),
                                   share(items(), plan_.passes * outline_.items_a_pass),
                                   share(double(progress_.steps), plan_.steps)}));
  }

  void count_time() {
    const double wall = std::exchange(wall_, wall_clock()), cpu = std::exchange(cpu_, cpu_clock());
    progress_.seconds += wall_ - wall;
    progress_.cpu_seconds += cpu_ - cpu;
  }

  void learn() {
    const auto now = plan_.device == Device::cpu ? cpu_clock : wall_clock;
    const double before = now();
    const double pace = outline_.optimiser.scheduled ? schedule(progress_.steps + 1, done()) : 1;
    recent_ += learner_.learn(++progress_.steps, plan_.pace * pace);
    progress_.stepping_seconds += now() - before;
  }

  void assess() {
    const double bits = learner_.assess().mean_bits();
    if (!first_bits_) first_bits_ = bits;
    const bool kept = bits < lowest_bits_ + outline_.leeway * std::max(0.0, *first_bits_ - lowest_bits_);
    lowest_bits_ = std::min(lowest_bits_, bits);
    report(fmt::format(", held out {:.3f}{}", bits, kept ? " (kept)" : ""));
    if (kept) {
      progress_.best_bits = bits;
      best_weights_ = learner_.weights();
      if (!plan_.output.empty()) write_file(plan_.output, lesson_.encode(best_weights_));
    }
    save();
  }

  void report(std::string_view held_out) {
    const Loss recent = std::exchange(recent_, {});
    if (plan_.quiet) return;
    const std::string left = done() > 0 ? clock_time(progress_.seconds * (1 - done()) / done()) : "-:--";
    const std::string trained = recent.count > 0 ? fmt::format("{:.3f}", recent.mean_bits()) : "-";
    fmt::print(stderr, "{:3.0f}%  {} left  {:.0f} {}s/s  bits a {}: training {}{}\n", 100 * done(), left,
               items() / std::max(progress_.seconds, 1e-3), outline_.item, outline_.counted, trained,
               held_out);
  }

  void save() {
    saved_at_ = progress_.seconds;
    if (plan_.output.empty()) return;
    write_checkpoint(plan_.checkpoint_path(), {outline_.job, progress_, learner_.weights(),
                                               learner_.optimiser_state(), best_weights_});
  }

  Lesson& lesson_;
  const Lesson::Outline& outline_;
  const TrainingPlan& plan_;
  Progress progress_;
  Tensors best_weights_;
  Learner learner_;
  double wall_ = wall_clock(), cpu_ = cpu_clock();
  double saved_at_ = progress_.seconds;
  std::optional<double> first_bits_;
  double lowest_bits_ = progress_.best_bits;
  Loss recent_;
};

}  // namespace

void check_plan(const TrainingPlan& plan) {
  if (!plan.output.empty())
    check_output(plan.output, plan.force || std::filesystem::exists(plan.checkpoint_path()));
  torch_device(plan.device);
}

Trained run_training(Lesson& lesson, const TrainingPlan& plan) {
  if (!plan.has_budget()) throw std::logic_error("a training plan needs a budget");
  return TrainingRun(lesson, plan, starting_point(lesson.outline, plan)).run();
}

}  // namespace tarrean
