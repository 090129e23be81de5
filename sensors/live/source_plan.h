#pragma once

#include <filesystem>
#include <string>

#include "sensors/live/source_settings.h"
#include "sensors/profile/channel_reader.h"

namespace tarrean {

/// A port, board or strap, which several inputs may share.
struct DevicePlan {
  enum class Transport { osc, serial, bluetooth };

  Transport transport = Transport::osc;
  std::string name;  // "127.0.0.1:9000", or `serial` or `bluetooth` as typed

  std::string host;  // OSC
  int port = 0;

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

/// Both throw UserError.
SourcePlan plan_source(const SourceSettings& settings);
DevicePlan plan_device(const SourceSettings& settings);

}  // namespace tarrean
