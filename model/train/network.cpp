#include "model/train/network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/linear.h>

#include "model/train/backend.h"

namespace tarrean {
namespace {

using Indices = std::vector<std::int64_t>;

Network::Predictions read_fields(const Parameters& parameters, at::Tensor shared,
                                 std::span<const Example> examples) {
  Network::Predictions predictions;
  const auto read = [&](Field field, const Indices& rows, at::Tensor& hidden) {
    Indices links, targets;
    for (const std::int64_t row : rows) {
      const Links& of_field = examples[row].links[index_of(field)];
      links.insert(links.end(), of_field.begin(), of_field.end());
      targets.push_back(examples[row].word[field]);
    }
    hidden = hidden + sum_rows(parameters.at("reader.table"), links, Links().size());
    const std::string head = "heads." + std::string(field_names[index_of(field)]);
    predictions.logits[index_of(field)] =
        at::linear(hidden.relu(), parameters.at(head + ".out"), parameters.at(head + ".bias"));
    predictions.targets[index_of(field)] = to_torch(targets, hidden.device());
  };
  Indices all;
  std::array<Indices, 2> of_type;
  for (const Example& example : examples) {
    of_type[example.word.type()].push_back(std::ssize(all));
    all.push_back(std::ssize(all));
  }
  read(Field::type, all, shared);
  for (const WordType type : {beat_word, note_word}) {
    if (of_type[type].empty()) continue;
    at::Tensor hidden = shared.index_select(0, to_torch(of_type[type], shared.device()));
    for (const Field field : fields_after(type)) read(field, of_type[type], hidden);
  }
  predictions.notes = static_cast<int>(of_type[note_word].size());
  return predictions;
}

}  // namespace

BatchLoss Network::Predictions::loss() const {
  at::Tensor total;
  for (int field = 0; field < field_count; ++field) {
    if (!logits[field].defined()) continue;
    const at::Tensor nats =
        at::cross_entropy_loss(logits[field].to(at::kFloat), targets[field], {}, at::Reduction::Sum);
    total = total.defined() ? total + nats : nats;
  }
  return {total, double(notes)};
}

Network::Predictions Network::predict(const Parameters& parameters, std::span<const Example> examples,
                                      int lanes, Layers::Memory& memory) const {
  Indices features;
  for (const Example& example : examples)
    features.insert(features.end(), example.features.begin(), example.features.end());
  const at::Tensor stream = layers_.apply(
      parameters, sum_rows(parameters.at("features.table"), features, feature_count), lanes, memory);
  return read_fields(
      parameters, layers_.read(stream, parameters.at("reader.gain"), parameters.at("reader.in")), examples);
}

std::vector<Network::Predictions> Network::predict_stream(const Parameters& parameters,
                                                          std::span<const Example> examples) const {
  prepare_torch();
  const c10::NoGradGuard no_gradients;
  Layers::Memory memory;
  std::vector<Predictions> all;
  for (std::size_t done = 0; done < examples.size(); done += segment) {
    const std::size_t count = std::min<std::size_t>(segment, examples.size() - done);
    all.push_back(predict(parameters, examples.subspan(done, count), 1, memory));
  }
  return all;
}

}  // namespace tarrean
