#pragma once

#include <filesystem>
#include <string>

#include "sensors/live/source_settings.h"
#include "sensors/live/udp_socket.h"
#include "sensors/profile/channel_reader.h"

namespace tarrean {

/// A port, board or strap, which several inputs may share.
struct DevicePlan {
  enum class Transport { osc, serial, bluetooth };

  Transport transport = Transport::osc;
  std::string name;  // "127.0.0.1:9000", or `serial` or `bluetooth` as typed

  UdpAddress address;  // OSC

  std::filesystem::path path;  // serial: where `name` leads if it is a path
  int baud = 0;
  std::string prompt;

  bool is_same_device(const DevicePlan& other) const;
  /// "osc", "serial" or "bluetooth".
  std::string_view key() const;
};

/// An input's settings with its profile and the defaults filled in.
struct SourcePlan {
  DevicePlan device;
  ChannelChoice choice;
};

/// "9000", "127.0.0.1:9000", "[::1]:9000", or a host alone where there is a `default_port`.
std::optional<UdpAddress> parse_udp_address(std::string_view typed, int default_port = 0);

/// Whether listening on one would keep the other from being opened.
bool ports_overlap(const UdpAddress& one, const UdpAddress& other);

/// Both throw UserError.
SourcePlan plan_source(const SourceSettings& settings);
DevicePlan plan_device(const SourceSettings& settings);

}  // namespace tarrean
