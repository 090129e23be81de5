#include "model/weights/network_layout.h"

#include <cmath>

#include "base/text.h"
#include "base/user_error.h"
#include "model/weights/slots.h"
#include "model/words/context.h"

namespace tarrean {
namespace {

std::vector<TensorSlot> slots_of(const NetworkSizes& sizes) {
  const int width = sizes.width, reader = sizes.reader_width();
  std::vector<TensorSlot> slots;
  const auto matrix = [&](std::string name, int outputs, int inputs, double gain = 1) {
    slots.push_back({std::move(name), {outputs, inputs}, 0, gain / std::sqrt(inputs)});
  };
  const auto vector = [&](std::string name, int size, double mean = 0) {
    slots.push_back({std::move(name), {size}, mean});
  };
  slots.push_back({"features.table", {feature_rows(), width}, 0, 0.5 / std::sqrt(feature_count)});
  for (int layer = 0; layer < sizes.layers; ++layer) {
    const std::string attention = fmt::format("layers.{}.attention.", layer);
    const std::string feed = fmt::format("layers.{}.feed.", layer);
    matrix(attention + "qkv", 3 * width, width);
    matrix(attention + "distance", width, width);
    vector(attention + "content_bias", width);
    vector(attention + "distance_bias", width);
    matrix(attention + "out", width, width);
    matrix(feed + "in", sizes.feed_width(), width);
    vector(feed + "in_bias", sizes.feed_width());
    matrix(feed + "out", width, sizes.feed_width());
    for (const std::string& sublayer : {attention, feed}) {
      vector(sublayer + "gain", width, 1);
      matrix(sublayer + "gates", 2 * width,
             2 * width);  // reset, then update; from the stream, then the sublayer
      vector(sublayer + "gates_bias", 2 * width);
      matrix(sublayer + "candidate", width, 2 * width);
    }
  }
  vector("reader.gain", width, 1);
  matrix("reader.in", reader, width, 0.7);
  slots.push_back({"reader.table", {link_rows(), reader}, 0, 0.25});
  for (int field = 0; field < field_count; ++field) {
    matrix(fmt::format("heads.{}.out", field_names[field]), field_sizes[field], reader, 0.3);
    vector(fmt::format("heads.{}.bias", field_names[field]), field_sizes[field]);
  }
  return slots;
}

}  // namespace

NetworkSizes named_sizes(std::string_view name) {
  if (name == "small") return {4, 128, 4, 512};
  if (name == "medium") return {6, 256, 4, 512};
  if (name == "paper") return {12, 512, 8, 512};
  constexpr std::array<std::string_view, 3> names{"small", "medium", "paper"};
  throw UserError("unknown size \"{}\": {}", name, suggest_spelling(name, names));
}

void check_sizes(const NetworkSizes& sizes) {
  const auto within = [](int value, int low, int high) { return value >= low && value <= high; };
  if (!within(sizes.layers, 1, 48) || !within(sizes.width, 32, 2048) || !within(sizes.heads, 1, 64) ||
      !within(sizes.window, 32, 2048) || sizes.width % (32 * sizes.heads) != 0 || sizes.window % 32 != 0) {
    throw UserError(
        "a network has 1 to 48 layers, a width up to 2048 that is a multiple of 32 times its heads, and a "
        "window "
        "up to 2048 that is a multiple of 32; this has {} layers, width {}, {} heads and window {}",
        sizes.layers, sizes.width, sizes.heads, sizes.window);
  }
}

void check_weights(const NetworkSizes& sizes, const Tensors& weights) {
  check_slots(slots_of(sizes), weights);
}

Tensors initial_weights(const NetworkSizes& sizes, std::uint64_t seed) {
  Tensors weights = fill_slots(slots_of(sizes), seed);
  for (auto& [name, tensor] : weights) {
    // A nearly shut update gate starts each layer close to the identity.
    if (name.ends_with("gates_bias"))
      std::fill(tensor.values.begin() + sizes.width, tensor.values.end(), -2.0F);
  }
  return weights;
}

Tensor distance_codes(const NetworkSizes& sizes) {
  Tensor codes{{sizes.window, sizes.width}};
  for (int distance = sizes.window - 1; distance >= 0; --distance) {
    for (int i = 0; i < sizes.width; i += 2) {
      const double angle = distance * 2 * std::pow(1000.0, -double(i) / sizes.width);
      codes.values.insert(codes.values.end(), {float(std::sin(angle)), float(std::cos(angle))});
    }
  }
  return codes;
}

}  // namespace tarrean
