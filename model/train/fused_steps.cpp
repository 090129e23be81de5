#include "model/train/fused_steps.h"

#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/custom_function.h>

#include <cstring>

#include "model/train/fused/attention_kernel.h"
#include "model/train/product.h"

namespace tarrean::fused {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

at::Tensor room_like(T tensor) { return tensor.new_empty(tensor.sizes()); }

struct NormFunction : torch::autograd::Function<NormFunction> {
  static at::Tensor forward(AutogradContext* context, T stream) {
    at::Tensor normalised = room_like(stream);
    const at::Tensor scales = stream.new_empty({stream.size(0)}, at::kFloat);
    normalise(stream.contiguous(), normalised, scales);
    context->save_for_backward({normalised, scales});
    return normalised;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor of_stream = room_like(saved[0]);
    normalise_backward(gradients[0].contiguous(), saved[0], saved[1], of_stream);
    return {of_stream};
  }
};

struct LinearFunction : torch::autograd::Function<LinearFunction> {
  static at::Tensor forward(AutogradContext* context, T rows, T weights,
                            const c10::optional<at::Tensor>& bias) {
    context->save_for_backward({rows, weights, bias.value_or(at::Tensor())});
    return bias ? add_product(*bias, rows, weights.t()) : product(rows, weights.t());
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    T of_result = gradients[0];
    return {product(of_result, saved[1]), product(of_result.t(), saved[0]),
            saved[2].defined() ? of_result.sum(0) : at::Tensor()};
  }
};

struct GateFunction : torch::autograd::Function<GateFunction> {
  static at::Tensor forward(AutogradContext* context, T stream, T result, T gate_weights, T bias,
                            T candidate_weights) {
    const at::Tensor both = at::cat({stream, result}, 1), gates = product(both, gate_weights.t()),
                     reset = room_like(both);
    open_gates(both, bias, gates, reset);
    const at::Tensor candidate = product(reset, candidate_weights.t());
    at::Tensor next = room_like(candidate);
    blend(both, gates, candidate, next);
    context->save_for_backward({both, gates, reset, candidate, gate_weights, candidate_weights});
    return next;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor &both = saved[0], &gates = saved[1], &reset = saved[2], &candidate = saved[3];
    const at::Tensor of_next = gradients[0].contiguous(), of_candidate = room_like(candidate),
                     of_gates = room_like(gates);
    blend_backward(of_next, both, gates, candidate, of_candidate, of_gates);
    const at::Tensor of_both = product(of_candidate, saved[5]);
    open_gates_backward(of_next, both, gates, of_both, of_gates);
    const auto halves = add_product(of_both, of_gates, saved[4]).chunk(2, 1);
    return {halves[0], halves[1], product(of_gates.t(), both), of_gates.sum(0),
            product(of_candidate.t(), reset)};
  }
};

struct HeadsFunction : torch::autograd::Function<HeadsFunction> {
  static at::Tensor forward(AutogradContext* context, T projected, T content_bias, T distance_bias,
                            T distances, at::Tensor* past_keys, at::Tensor* past_values) {
    at::Tensor mixed = projected.new_empty({projected.size(0), distances.size(0)});
    const auto [keys, values, shares] =
        attend({projected, content_bias, distance_bias, distances}, *past_keys, *past_values, mixed);
    const auto past = past_keys->size(1);
    *past_keys = keys.narrow(1, -past, past);
    *past_values = values.narrow(1, -past, past);
    context->save_for_backward({projected, content_bias, distance_bias, distances, keys, values, shares});
    return mixed;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const AttentionTensors of = attend_backward({saved[0], saved[1], saved[2], saved[3]},
                                                {saved[4], saved[5], saved[6]}, gradients[0].contiguous());
    return {of.projected, of.content_bias, of.distance_bias, of.distances, {}, {}};
  }
};

struct SumFunction : torch::autograd::Function<SumFunction> {
  static at::Tensor forward(AutogradContext* context, T table, T rows, at::ScalarType type) {
    at::Tensor sums = table.new_empty({rows.size(0), table.size(1)}, type);
    sum_rows(table, rows, sums);
    context->save_for_backward({table, rows});
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor of_table = room_like(saved[0]);
    std::memset(of_table.data_ptr(), 0, of_table.nbytes());  // faster than `zero_`
    sum_rows_backward(gradients[0].contiguous(), saved[1], of_table);
    return {of_table, {}, {}};
  }
};

}  // namespace

at::Tensor rms_normalised(T stream) { return NormFunction::apply(stream); }

at::Tensor linear(T rows, T weights, T bias) {
  return LinearFunction::apply(rows, weights,
                               bias.defined() ? c10::optional<at::Tensor>(bias) : c10::nullopt);
}

at::Tensor gated(T stream, T result, T gates, T bias, T candidate) {
  return GateFunction::apply(stream, result, gates, bias, candidate);
}

at::Tensor attended(T projected, T content_bias, T distance_bias, T distances, at::Tensor& past_keys,
                    at::Tensor& past_values) {
  return HeadsFunction::apply(projected.contiguous(), content_bias, distance_bias, distances.contiguous(),
                              &past_keys, &past_values);
}

at::Tensor summed_rows(T table, T rows, at::ScalarType type) { return SumFunction::apply(table, rows, type); }

}  // namespace tarrean::fused
