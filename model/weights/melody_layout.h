#pragma once

#include <array>

#include "model/weights/slots.h"

namespace tarrean {

// The rhythm and pitch networks of "Automatic generation of music elements" have one shape. Each layer reads
// the input and every layer below it, and the softmax reads every layer.

inline constexpr std::array<std::string_view, 2> melody_network_names{"rhythm", "pitch"};
inline constexpr int melody_layers = 3;
inline constexpr int melody_units = 128;
inline constexpr int melody_input_width = 40;

std::vector<TensorSlot> melody_slots();

}  // namespace tarrean
