#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/live/source_plan.h"

namespace tarrean {

struct SerialPortInfo {
  std::string path;
  std::string description;  // maker and product
  std::string identity;  // "usb:2341:0043:SERIAL", without a serial number where there is none; empty off USB
};

/// The ports that `wanted` names: "usb", the start of an identity, or words of the description or path.
std::vector<SerialPortInfo> matching_ports(std::string_view wanted, std::span<const SerialPortInfo> ports);

/// The best value of `serial` for one of `ports`: its identity, unless another shares that.
std::string selector_of(const SerialPortInfo& port, std::span<const SerialPortInfo> ports);

struct OpenedPort {
  int descriptor = -1;  // the caller's to close
  std::string text;     // its path, or why it could not be opened
};

/// Finds the board and opens it raw, for this program alone. USB drivers may take a while over this.
OpenedPort open_serial_port(const DevicePlan& device);

}  // namespace tarrean
