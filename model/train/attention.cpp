#include "model/train/attention.h"

#include <ATen/ops/_softmax.h>
#include <ATen/ops/_softmax_backward_data.h>
#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/custom_function.h>

#include <span>

// The backward pass is written out, because autograd's would fill and copy every matrix of scores several
// times over, with all its masked corners, and would find gradients for the past.

namespace tarrean {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The words whose scores are worked on at once: on a processor, few enough to stay in its cache.
std::int64_t words_at_once(const at::Tensor& queries) { return queries.is_cuda() ? queries.size(1) : 64; }

/// Of [batch, words, words + window − 1], a view of the window of each word: [batch, words, window].
at::Tensor windows_of(const at::Tensor& by_key) {
  const auto words = by_key.size(1), keys = by_key.size(2);
  return by_key.as_strided({by_key.size(0), words, keys - words + 1}, {words * keys, keys + 1, 1});
}

/// Each word's shares, by key, with zeros outside its window. The scores are used up.
at::Tensor shares_of(const at::Tensor& by_key, const at::Tensor& by_distance) {
  const at::Tensor shares = at::_softmax(by_distance.add_(windows_of(by_key)), -1, /*half_to_float=*/false);
  windows_of(by_key.zero_()).copy_(shares);
  return by_key;
}

/// Turns the gradient of the shares into that of the scores, and returns the same by distance.
at::Tensor back_to_scores(const at::Tensor& shares, const at::Tensor& gradient) {
  at::Tensor by_distance = at::_softmax_backward_data(
      windows_of(gradient).contiguous(), windows_of(shares).contiguous(), -1, shares.scalar_type());
  windows_of(gradient.zero_()).copy_(by_distance);
  return by_distance;
}

struct AttentionFunction : torch::autograd::Function<AttentionFunction> {
  /// The unnamed inputs are the segment's keys and values, which take the gradients of their places in all of
  /// them.
  static at::Tensor forward(AutogradContext* context, const at::Tensor& content, const at::Tensor& distance,
                            const at::Tensor& distances, const at::Tensor&, const at::Tensor&,
                            const at::Tensor& keys, const at::Tensor& values) {
    const auto segment = content.size(1), past = distances.size(2) - 1;
    variable_list saved{content, distance, distances, keys, values}, mixed;
    for (std::int64_t first = 0; first < segment; first += words_at_once(content)) {
      const auto words = std::min(words_at_once(content), segment - first);
      const at::Tensor by_content =
          content.narrow(1, first, words).bmm(keys.narrow(1, first, words + past).mT());
      saved.push_back(shares_of(by_content, distance.narrow(1, first, words).bmm(distances)));
      mixed.push_back(saved.back().bmm(values.narrow(1, first, words + past)));
    }
    context->save_for_backward(saved);
    return at::cat(mixed, 1);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor &content = saved[0], &distance = saved[1], &distances = saved[2], &keys = saved[3],
                     &values = saved[4];
    const auto past = distances.size(2) - 1;
    const auto zeros_like = [](const at::Tensor& tensor) { return tensor.new_zeros(tensor.sizes()); };
    const at::Tensor of_distances = zeros_like(distances), of_keys = zeros_like(content),
                     of_values = zeros_like(content);
    variable_list of_content, of_distance;
    std::int64_t first = 0;
    for (const at::Tensor& shares : std::span(saved).subspan(5)) {
      const auto words = shares.size(1);
      const auto these = [&](const at::Tensor& tensor) { return tensor.narrow(1, first, words); };
      // Adds weightsᵀ × rows to those of the keys in reach that are the segment's own.
      const auto gather = [&](const at::Tensor& sums, const at::Tensor& weights, const at::Tensor& rows) {
        const auto own = std::min(first, past) + words;
        sums.narrow(1, first + words - own, own)
            .add_(weights.narrow(2, words + past - own, own).contiguous().mT().bmm(rows));
      };
      const at::Tensor of_mixed = these(gradients[0]);
      gather(of_values, shares, of_mixed);
      const at::Tensor by_key = of_mixed.bmm(values.narrow(1, first, words + past).mT());
      const at::Tensor of_scores = back_to_scores(shares, by_key);
      gather(of_keys, by_key, these(content));
      of_content.push_back(by_key.bmm(keys.narrow(1, first, words + past)));
      of_distance.push_back(of_scores.bmm(distances.mT()));
      of_distances.add_(these(distance).contiguous().mT().bmm(of_scores));
      first += words;
    }
    return {at::cat(of_content, 1), at::cat(of_distance, 1), of_distances, of_keys, of_values, {}, {}};
  }
};

}  // namespace

at::Tensor WindowAttention::mix(at::Tensor& past_keys, at::Tensor& past_values) const {
  const auto segment = keys.size(1), past = past_keys.size(1);
  const at::Tensor all_keys = at::cat({past_keys, keys.detach()}, 1);
  const at::Tensor all_values = at::cat({past_values, values.detach()}, 1);
  past_keys = all_keys.narrow(1, segment, past);
  past_values = all_values.narrow(1, segment, past);
  const auto type = keys.scalar_type();  // under mixed precision the queries' biases are of another
  return AttentionFunction::apply(content_queries.to(type), distance_queries.to(type), distances.to(type),
                                  keys, values, all_keys, all_values);
}

}  // namespace tarrean
