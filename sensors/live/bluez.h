#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace tarrean {

struct StrapListener {
  std::function<void(bool connected, std::string state)> state;
  std::function<void(std::vector<std::uint8_t> measurement)> measurement;
};

/// Finds the heart-rate strap that `wanted` names, connects, and reports its measurements, through every loss
/// of strap, adapter, BlueZ or bus, until `stop`. It blocks, so give it a thread.
void follow_strap(const std::stop_token& stop, const std::string& wanted, const StrapListener& listener);

}  // namespace tarrean
