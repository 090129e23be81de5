#include "model/train/training_run.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <utility>

#include "base/files.h"
#include "base/parallel.h"
#include "base/user_error.h"
#include "model/corpus/example_stream.h"
#include "model/train/checkpoint.h"
#include "model/train/learner.h"

namespace tarrean {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double most_seconds_unsaved = 30;
constexpr int assessments = 20;
constexpr std::size_t most_assessed_words = 32768;

std::string clock_time(double seconds) {
  return fmt::format("{}:{:02}", long(seconds) / 60, long(seconds) % 60);
}

/// A short warm-up, a plateau, then a long straight descent.
double schedule(std::int64_t step, double done) {
  return std::min({double(step) / 20, 1.0, std::max(0.02, (1 - done) / 0.7)});
}

Checkpoint starting_point(const ModelFile& model, const Corpus& corpus, const TrainingPlan& plan) {
  const std::string job = describe_job(model, corpus);
  const auto path = checkpoint_path(plan.output);
  if (!std::filesystem::exists(path)) return {job, {}, model.weights};
  Checkpoint saved = read_checkpoint(path);
  if (saved.job != job) {
    if (plan.force) return {job, {}, model.weights};
    throw UserError(
        "{} is from another job ({}; this one has {}): choose another output, or add --force to start afresh",
        path.string(), saved.job, job);
  }
  check_weights(model.sizes, saved.weights);
  if (!std::filesystem::exists(plan.output)) saved.progress.best_bits = Progress().best_bits;
  fmt::print(stderr, "resuming from {} after {}\n", path.string(), clock_time(saved.progress.seconds));
  return saved;
}

class TrainingRun {
 public:
  TrainingRun(ModelFile model, const Corpus& corpus, const TrainingPlan& plan, const Checkpoint& start)
      : model_(std::move(model)),
        plan_(plan),
        job_(start.job),
        progress_(start.progress),
        learner_(model_.sizes, start.weights, start.optimiser_state, plan.threads) {
    const auto words = double(corpus.word_count(training));
    // Little music, or little time, is better spent on many small steps.
    const int lanes = words < 200'000 || plan.seconds < 600 ? 8 : 24;
    for (int lane = 0; lane < lanes; ++lane)
      streams_.emplace_back(corpus, training, mix(mix(plan.seed, lane), progress_.steps));
    planned_steps_ = std::max(1.0, plan.passes * words / (lanes * Learner::segment));

    const Split split = corpus.word_count(validation) > 0 ? validation : training;
    if (split == training)
      fmt::print(stderr, "too few pieces to hold one out: the loss is that of the training music\n");
    // Assessing takes about a twentieth of the time at most.
    const std::size_t assessed =
        std::min({most_assessed_words, 2 * corpus.word_count(split), std::size_t(16 * plan.seconds)});
    held_out_.resize(4);
    for (std::size_t i = 0; i < held_out_.size(); ++i)
      ExampleStream(corpus, split, i).append(assessed / 4 + 64, held_out_[i]);
  }

  void run() {
    auto last = Clock::now();
    const auto count_time = [&] {
      const auto before = std::exchange(last, Clock::now());
      progress_.seconds += std::chrono::duration<double>(last - before).count();
    };
    // The checkpoint comes before the output, so that a kill never leaves an output that blocks a second try.
    if (progress_.steps == 0) save();
    // Adapting must never end worse than it began, so the starting weights are the first to beat.
    assess();
    count_time();
    int assessed = int(done() * assessments);
    while (done() < 1) {
      learn();
      count_time();
      if (int(done() * assessments) > assessed) {
        assessed = int(done() * assessments);
        assess();
      } else if (progress_.seconds > saved_at_ + most_seconds_unsaved) {
        report("");
        save();
      }
    }
    std::filesystem::remove(checkpoint_path(plan_.output));
    fmt::print(stderr, "wrote {}: {:.2f} bits a note held out, after {} words\n", plan_.output.string(),
               progress_.best_bits, progress_.steps * streams_.size() * Learner::segment);
  }

 private:
  double done() const {
    return std::min(1.0,
                    std::max(progress_.seconds / plan_.seconds, double(progress_.steps) / planned_steps_));
  }

  void learn() {
    std::vector<Example> batch;
    for (ExampleStream& stream : streams_) stream.append(Learner::segment, batch);
    ++progress_.steps;
    recent_ += learner_.learn(batch, progress_.steps, plan_.pace * schedule(progress_.steps, done()));
  }

  void assess() {
    std::vector<Loss> losses(held_out_.size());
    for_each_in_parallel(losses.size(), plan_.threads,
                         [&](std::size_t i, int) { losses[i] = learner_.assess(held_out_[i]); });
    Loss loss;
    for (const Loss& part : losses) loss += part;
    const bool best = loss.bits_a_note() < progress_.best_bits;
    report(fmt::format(", held out {:.2f}{}", loss.bits_a_note(), best ? " (best)" : ""));
    if (best) {
      progress_.best_bits = loss.bits_a_note();
      model_.weights = learner_.weights();
      write_file(plan_.output, encode_model(model_));
    }
    save();
  }

  void report(std::string_view held_out) {
    const double words = double(progress_.steps) * double(streams_.size()) * Learner::segment;
    const double left = done() > 0 ? progress_.seconds * (1 - done()) / done() : plan_.seconds;
    const std::string trained = recent_.nats > 0 ? fmt::format("{:.2f}", recent_.bits_a_note()) : "-";
    fmt::print(stderr, "{:3.0f}%  {} left  {:.0f} words/s  bits a note: training {}{}\n", 100 * done(),
               clock_time(left), words / std::max(progress_.seconds, 1e-3), trained, held_out);
    recent_ = {};
  }

  void save() {
    write_checkpoint(checkpoint_path(plan_.output),
                     {job_, progress_, learner_.weights(), learner_.optimiser_state()});
    saved_at_ = progress_.seconds;
  }

  ModelFile model_;
  TrainingPlan plan_;
  std::string job_;
  Progress progress_;
  Learner learner_;
  std::vector<ExampleStream> streams_;
  std::vector<std::vector<Example>> held_out_;
  double planned_steps_ = 0;
  double saved_at_ = 0;
  Loss recent_;
};

}  // namespace

std::filesystem::path checkpoint_path(const std::filesystem::path& output) {
  return output.string() + ".checkpoint";
}

std::string describe_job(const ModelFile& model, const Corpus& corpus) {
  std::uint64_t start = 0;
  for (const float weight : model.weights.begin()->second.values)
    start = mix(start, std::bit_cast<std::uint32_t>(weight));
  const auto& [layers, width, heads, window] = model.sizes;
  return fmt::format("{} words, {} layers of {}, {} heads, window {}, first weights {:08x}",
                     corpus.word_count(training), layers, width, heads, window, start >> 32);
}

void run_training(ModelFile model, const Corpus& corpus, const TrainingPlan& plan) {
  const Checkpoint start = starting_point(model, corpus, plan);
  TrainingRun(std::move(model), corpus, plan, start).run();
}

}  // namespace tarrean
