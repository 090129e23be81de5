#include "model/train/network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linear.h>

#include <cmath>

namespace tarrean {
namespace {

using Indices = std::vector<std::int64_t>;

at::Tensor copy_of(const Tensor& tensor) {
  return at::from_blob(const_cast<float*>(tensor.values.data()), tensor.shape).clone();
}

at::Tensor copy_of(Indices& indices) {
  return at::from_blob(indices.data(), {std::ssize(indices)}, at::kLong).clone();
}

/// For each run of `count` indices, the sum of those rows of `table`.
at::Tensor sum_rows(const at::Tensor& table, Indices& rows, int count) {
  return std::get<0>(
      at::embedding_bag(table, copy_of(rows), at::arange(0, std::ssize(rows), count, at::kLong)));
}

/// RMSNorm, less its gain, which costs less when folded into the matrix that follows.
at::Tensor normalised(const at::Tensor& x) { return x * ((x * x).mean(-1, true) + norm_epsilon).rsqrt(); }

/// Moves row i of [.., segment, window] right by i, which lines each distance up with its key. What is left
/// over is minus infinity: the mask for the future, and for all beyond the window.
at::Tensor skewed(const at::Tensor& scores) {
  const auto batch = scores.size(0), segment = scores.size(1), keys = scores.size(2) + segment - 1;
  const at::Tensor padded = at::constant_pad_nd(scores, {0, segment}, -INFINITY);
  return padded.view({batch, -1}).narrow(1, 0, segment * keys).view({batch, segment, keys});
}

}  // namespace

Parameters to_parameters(const Tensors& tensors) {
  Parameters parameters;
  for (const auto& [name, tensor] : tensors) parameters[name] = copy_of(tensor);
  return parameters;
}

Tensors to_tensors(const Parameters& parameters) {
  Tensors tensors;
  for (const auto& [name, parameter] : parameters) {
    const at::Tensor dense = parameter.contiguous();
    const float* values = dense.data_ptr<float>();
    tensors[name] = {dense.sizes().vec(), {values, values + dense.numel()}};
  }
  return tensors;
}

Network::Network(const NetworkSizes& sizes, const Parameters& parameters)
    : sizes_(sizes), distance_codes_(copy_of(distance_codes(sizes))) {
  for (const auto& [name, parameter] : parameters) parameters_[name] = parameter.detach().requires_grad_();
}

at::Tensor Network::attend(const std::string& prefix, const at::Tensor& input, int lanes,
                           at::Tensor& past_keys, at::Tensor& past_values) const {
  const std::int64_t heads = sizes_.heads, head = sizes_.head_width(), past = sizes_.window - 1;
  const std::int64_t segment = input.size(0) / lanes, batch = heads * lanes;
  const auto qkv = at::linear(input, weight(prefix + "qkv") * weight(prefix + "gain"))
                       .view({lanes, segment, 3, heads, head})
                       .permute({2, 3, 0, 1, 4})
                       .reshape({3, batch, segment, head})
                       .unbind();
  if (!past_keys.defined()) past_keys = past_values = input.new_zeros({batch, past, head});
  const at::Tensor keys = at::cat({past_keys, qkv[1]}, 1), values = at::cat({past_values, qkv[2]}, 1);
  past_keys = keys.detach().narrow(1, segment, past);
  past_values = values.detach().narrow(1, segment, past);

  const auto queries = [&](const char* bias) {  // [heads, lanes × segment, head]
    return (qkv[0].view({heads, -1, head}) + weight(prefix + bias).view({heads, 1, head})) / std::sqrt(head);
  };
  const at::Tensor distances =
      at::linear(weight(prefix + "distance"), distance_codes_).view({heads, head, -1});
  const at::Tensor by_distance = queries("distance_bias").bmm(distances).view({batch, segment, -1});
  const at::Tensor scores =
      skewed(by_distance).baddbmm(queries("content_bias").view({batch, segment, head}), keys.transpose(1, 2));
  const at::Tensor mixed = scores.softmax(-1).bmm(values).view({heads, -1, head});
  return at::linear(mixed.transpose(0, 1).reshape({-1, sizes_.width}), weight(prefix + "out"));
}

// A GRU across depth, in place of the residual connection.
at::Tensor Network::gate(const std::string& prefix, const at::Tensor& stream,
                         const at::Tensor& sublayer) const {
  const auto gates =
      at::linear(at::cat({stream, sublayer}, 1), weight(prefix + "gates"), weight(prefix + "gates_bias"))
          .sigmoid_()
          .chunk(2, 1);
  const at::Tensor candidate =
      at::linear(at::cat({gates[0] * stream, sublayer}, 1), weight(prefix + "candidate")).tanh_();
  return stream + gates[1] * (candidate - stream);
}

Network::Predictions Network::read_fields(const at::Tensor& stream, std::span<const Example> examples) const {
  Predictions predictions;
  const auto read = [&](Field field, const Indices& rows, at::Tensor& hidden) {
    Indices links, targets;
    for (const std::int64_t row : rows) {
      const Links& of_field = examples[row].links[index_of(field)];
      links.insert(links.end(), of_field.begin(), of_field.end());
      targets.push_back(examples[row].word[field]);
    }
    hidden = hidden + sum_rows(weight("reader.table"), links, Links().size());
    const std::string head = "heads." + std::string(field_names[index_of(field)]);
    predictions.logits[index_of(field)] =
        at::linear(hidden.relu(), weight(head + ".out"), weight(head + ".bias"));
    predictions.targets[index_of(field)] = copy_of(targets);
  };
  Indices all;
  std::array<Indices, 2> of_type;
  for (const Example& example : examples) {
    of_type[example.word.type()].push_back(std::ssize(all));
    all.push_back(std::ssize(all));
  }
  at::Tensor shared = at::linear(normalised(stream), weight("reader.in") * weight("reader.gain"));
  read(Field::type, all, shared);
  for (const WordType type : {beat_word, note_word}) {
    if (of_type[type].empty()) continue;
    at::Tensor hidden = shared.index_select(0, copy_of(of_type[type]));
    for (const Field field : fields_after(type)) read(field, of_type[type], hidden);
  }
  return predictions;
}

Network::Predictions Network::predict(std::span<const Example> examples, int lanes, Memory& memory) const {
  Indices features;
  for (const Example& example : examples)
    features.insert(features.end(), example.features.begin(), example.features.end());
  at::Tensor stream = sum_rows(weight("features.table"), features, feature_count);  // [words, width]
  memory.resize(2 * std::size_t(sizes_.layers));
  for (int layer = 0; layer < sizes_.layers; ++layer) {
    const std::string attention = "layers." + std::to_string(layer) + ".attention.";
    const std::string feed = "layers." + std::to_string(layer) + ".feed.";
    stream = gate(attention, stream,
                  attend(attention, normalised(stream), lanes, memory[2 * layer], memory[2 * layer + 1]));
    const at::Tensor inner =
        at::linear(normalised(stream), weight(feed + "in") * weight(feed + "gain"), weight(feed + "in_bias"))
            .relu_();
    stream = gate(feed, stream, at::linear(inner, weight(feed + "out")));
  }
  return read_fields(stream, examples);
}

}  // namespace tarrean
