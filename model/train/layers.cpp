#include "model/train/layers.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>

#include <cmath>

#include "model/train/attention.h"
#include "model/train/fused/attention_kernel.h"
#include "model/train/fused_steps.h"

namespace tarrean {

/// Looks up the weights of one sublayer.
struct Layers::Sublayer {
  const Parameters& parameters;
  std::string prefix;

  const at::Tensor& operator()(const char* name) const { return parameters.at(prefix + name); }
};

at::Tensor sum_rows(const at::Tensor& table, std::span<const std::int64_t> rows, int count,
                    at::ScalarType type) {
  const at::Tensor indices = to_torch(rows, table.device());
  if (table.is_cpu()) return fused::summed_rows(table, indices.view({-1, count}), type);
  return std::get<0>(
             at::embedding_bag(table, indices, at::arange(0, std::ssize(rows), count, indices.options())))
      .to(type);
}

Layers::Layers(const NetworkSizes& sizes, const LayerSettings& settings, at::Device device)
    : sizes_(sizes), settings_(settings), distance_codes_(to_torch(distance_codes(sizes), device)) {
  settings_.fused &= device.is_cpu();
}

at::Tensor Layers::linear(const at::Tensor& rows, const at::Tensor& matrix, const at::Tensor& bias) const {
  return settings_.fused ? fused::linear(rows, matrix, bias) : at::linear(rows, matrix, bias);
}

at::Tensor Layers::normalised(const at::Tensor& stream) const {
  if (!settings_.rms_norm) return at::layer_norm(stream, {sizes_.width}, {}, {}, norm_epsilon);
  if (settings_.fused) return fused::rms_normalised(stream);
  return stream * ((stream * stream).mean(-1, true) + norm_epsilon).rsqrt();
}

// The gain costs less when folded into the matrix.
at::Tensor Layers::read(const at::Tensor& stream, const at::Tensor& gain, const at::Tensor& matrix,
                        const at::Tensor& bias) const {
  return linear(normalised(stream), matrix * gain, bias);
}

at::Tensor Layers::attend(const Sublayer& weight, const at::Tensor& projected, int lanes,
                          at::Tensor& past_keys, at::Tensor& past_values) const {
  const std::int64_t heads = sizes_.heads, head = sizes_.head_width(), past = sizes_.window - 1;
  const std::int64_t segment = projected.size(0) / lanes, batch = heads * lanes;
  if (!past_keys.defined()) past_keys = past_values = projected.new_zeros({batch, past, head});
  const at::Tensor by_width =
      linear(weight("distance"), distance_codes_.to(weight("distance").scalar_type()));
  if (settings_.fused && fused::can_attend(head, sizes_.window)) {
    return linear(fused::attended(projected, weight("content_bias"), weight("distance_bias"), by_width,
                                  past_keys, past_values),
                  weight("out"));
  }
  const auto qkv = projected.view({lanes, segment, 3, heads, head})
                       .permute({2, 3, 0, 1, 4})
                       .reshape({3, batch, segment, head})
                       .unbind();
  const auto queries = [&](const char* bias) {
    const at::Tensor of_heads = qkv[0].reshape({heads, -1, head}) + weight(bias).view({heads, 1, head});
    return (of_heads / std::sqrt(head)).reshape({batch, segment, head});
  };
  const at::Tensor distances =
      by_width.view({heads, 1, head, -1}).expand({-1, lanes, -1, -1}).reshape({batch, head, -1});
  const WindowAttention attention{queries("content_bias"), queries("distance_bias"), distances, qkv[1],
                                  qkv[2]};
  const at::Tensor mixed = attention.mix(past_keys, past_values).view({heads, -1, head});
  return at::linear(mixed.transpose(0, 1).reshape({-1, sizes_.width}), weight("out"));
}

// The gate is a GRU across depth, in place of the residual connection.
at::Tensor Layers::join(const Sublayer& weight, const at::Tensor& stream, const at::Tensor& result) const {
  if (!settings_.gates) return stream + result;
  if (settings_.fused)
    return fused::gated(stream, result, weight("gates"), weight("gates_bias"), weight("candidate"));
  const auto gates =
      at::linear(at::cat({stream, result}, 1), weight("gates"), weight("gates_bias")).sigmoid_().chunk(2, 1);
  const at::Tensor candidate =
      at::linear(at::cat({gates[0] * stream, result}, 1), weight("candidate")).tanh_();
  return stream + gates[1] * (candidate - stream);
}

at::Tensor Layers::apply(const Parameters& parameters, at::Tensor stream, int lanes, Memory& memory,
                         double dropout) const {
  const auto enter = [&](const Sublayer& weight, const char* matrix, const at::Tensor& bias) {
    return settings_.post_norm ? linear(stream, weight(matrix), bias)
                               : read(stream, weight("gain"), weight(matrix), bias);
  };
  const auto leave = [&](const Sublayer& weight, const at::Tensor& result) {
    stream = join(weight, stream, at::dropout(result, dropout, /*train=*/true));
    if (settings_.post_norm) stream = normalised(stream) * weight("gain");
  };
  memory.resize(2 * std::size_t(sizes_.layers));
  for (int layer = 0; layer < sizes_.layers; ++layer) {
    const Sublayer attention{parameters, "layers." + std::to_string(layer) + ".attention."};
    const Sublayer feed{parameters, "layers." + std::to_string(layer) + ".feed."};
    leave(attention,
          attend(attention, enter(attention, "qkv", {}), lanes, memory[2 * layer], memory[2 * layer + 1]));
    leave(feed, linear(enter(feed, "in", feed("in_bias")).relu_(), feed("out")));
  }
  return stream;
}

}  // namespace tarrean
