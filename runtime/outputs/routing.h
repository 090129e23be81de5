#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/time.h"
#include "mapping/voice/voice_settings.h"
#include "model/words/part.h"

namespace tarrean {

class Entry;

/// What an output takes of the music. All of it can change while the output stays open.
struct Routing {
  using Channels = std::array<std::optional<std::uint8_t>, 16>;

  static constexpr Channels own_channels() {
    Channels own;
    for (std::size_t channel = 0; channel < own.size(); ++channel) own[channel] = std::uint8_t(channel);
    return own;
  }

  /// By the own channel of each part and voice, all counted from 0. Empty: it is not heard there.
  Channels channels = own_channels();
  bool programs = true;
  bool clock = false;
  Duration latency{};  // how long the output takes to sound

  /// Where the part or voice that has channel `own` goes. Empty if it is not heard.
  std::optional<int> destination(int own) const { return channels[own]; }

  bool operator==(const Routing&) const = default;
};

/// The keys of an [output.NAME] table that make a Routing.
inline constexpr std::array<std::string_view, 6> routing_keys{"parts",   "channels", "mute",
                                                              "latency", "programs", "clock"};
Routing read_routing(const Entry& table, std::span<const VoiceSettings> voices);

}  // namespace tarrean
