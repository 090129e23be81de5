#include "model/train/learner.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <malloc.h>

#include <numbers>

#include "base/parallel.h"
#include "model/train/optimiser.h"

extern "C" void openblas_set_num_threads(int count);

namespace tarrean {
namespace {

// Small pieces of work stay in the cache. Threads share out the pieces, which scales better at these sizes
// than splitting each operation.
constexpr int lanes_at_once = 2;

void prepare_thread() {
  at::init_num_threads();
  at::globalContext().setFlushDenormal(true);
}

std::pair<at::Tensor, Loss> loss_of(const Network::Predictions& predictions) {
  at::Tensor total;
  for (int field = 0; field < field_count; ++field) {
    if (!predictions.logits[field].defined()) continue;
    const at::Tensor nats =
        at::cross_entropy_loss(predictions.logits[field], predictions.targets[field], {}, at::Reduction::Sum);
    total = total.defined() ? total + nats : nats;
  }
  return {total, {total.item<double>(), predictions.targets[index_of(Field::type)].sum().item<double>()}};
}

}  // namespace

double Loss::bits_a_note() const { return nats / std::numbers::ln2 / std::max(notes, 1.0); }

Loss& Loss::operator+=(const Loss& other) {
  nats += other.nats;
  notes += other.notes;
  return *this;
}

struct Learner::State {
  Parameters parameters;
  Parameters optimiser;
  std::vector<Network> networks;  // one for each thread
  std::vector<Network::Memory> memories;

  template <class Use>
  void predict_stream(std::span<const Example> examples, Use use) const {
    const c10::NoGradGuard no_gradients;
    Network::Memory memory;
    for (std::size_t done = 0; done < examples.size(); done += segment) {
      use(networks[0].predict(examples.subspan(done, std::min<std::size_t>(segment, examples.size() - done)),
                              1, memory));
    }
  }
};

Learner::Learner(const NetworkSizes& sizes, const Tensors& weights, const Tensors& optimiser_state,
                 int threads)
    : state_(new State{to_parameters(weights), to_parameters(optimiser_state)}) {
  // Otherwise every large tensor is mapped and unmapped, and page faults take a third of the time.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 64 << 20);
  at::set_num_threads(1);
  openblas_set_num_threads(1);
  for (int i = 0; i < threads; ++i) state_->networks.emplace_back(sizes, state_->parameters);
}

Learner::~Learner() = default;

Loss Learner::learn(std::span<const Example> batch, std::int64_t step, double pace) {
  constexpr std::size_t piece_words = std::size_t{lanes_at_once} * segment;
  const int threads = static_cast<int>(state_->networks.size());
  std::vector<Loss> losses(batch.size() / piece_words);
  state_->memories.resize(losses.size());
  for_each_in_parallel(losses.size(), threads, [&](std::size_t piece, int thread) {
    prepare_thread();
    const auto examples = batch.subspan(piece * piece_words, piece_words);
    const auto [total, loss] =
        loss_of(state_->networks[thread].predict(examples, lanes_at_once, state_->memories[piece]));
    (total / double(batch.size())).backward();
    losses[piece] = loss;
  });
  Parameters gradients;
  for (Network& network : state_->networks) {
    for (auto& [name, parameter] : network.parameters()) {
      const at::Tensor gradient = std::exchange(parameter.mutable_grad(), {});
      if (!gradient.defined()) continue;
      const auto [entry, is_first] = gradients.try_emplace(name, gradient);
      if (!is_first) entry->second.add_(gradient);
    }
  }
  update_parameters(state_->parameters, gradients, state_->optimiser, step, pace, threads);
  Loss sum;
  for (const Loss& loss : losses) sum += loss;
  return sum;
}

Loss Learner::assess(std::span<const Example> examples) const {
  prepare_thread();
  Loss sum;
  state_->predict_stream(examples, [&](const auto& predictions) { sum += loss_of(predictions).second; });
  return sum;
}

std::array<Tensor, field_count> Learner::logits(std::span<const Example> examples) const {
  std::array<Tensor, field_count> all;
  state_->predict_stream(examples, [&](const Network::Predictions& predictions) {
    for (int field = 0; field < field_count; ++field) {
      const at::Tensor& rows = predictions.logits[field];
      if (!rows.defined()) continue;
      std::vector<float>& values = all[field].values;
      values.insert(values.end(), rows.data_ptr<float>(), rows.data_ptr<float>() + rows.numel());
      all[field].shape = {std::ssize(values) / field_sizes[field], field_sizes[field]};
    }
  });
  return all;
}

Tensors Learner::weights() const { return to_tensors(state_->parameters); }
Tensors Learner::optimiser_state() const { return to_tensors(state_->optimiser); }

}  // namespace tarrean
