#include "model/weights/slots.h"

#include <cmath>
#include <numeric>

#include "base/user_error.h"
#include "model/words/random.h"

namespace tarrean {

void check_slots(std::span<const TensorSlot> slots, const Tensors& weights) {
  for (const TensorSlot& slot : slots) {
    const auto found = weights.find(slot.name);
    if (found == weights.end() || found->second.shape != slot.shape) {
      throw UserError("the tensor {} is missing or of the wrong shape", slot.name);
    }
  }
  if (weights.size() != slots.size()) throw UserError("it holds tensors that its network does not have");
}

Tensors fill_slots(std::span<const TensorSlot> slots, std::uint64_t seed) {
  Random random(seed);
  Tensors weights;
  for (const TensorSlot& slot : slots) {
    std::vector<float> values(std::reduce(slot.shape.begin(), slot.shape.end(), 1L, std::multiplies()));
    const double reach = std::sqrt(3.0) * slot.spread;
    for (float& value : values) value = float(random.between(slot.mean - reach, slot.mean + reach));
    weights[slot.name] = {slot.shape, std::move(values)};
  }
  return weights;
}

}  // namespace tarrean
