#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tarrean {

/// The WebSockets: `live` carries frames and commands as JSON, `listen` sound, and `phone` a visitor's
/// readings.
enum class WebChannel : std::uint8_t { live, listen, phone };

/// What is said on one WebSocket. The functions are called on the server's thread, and each may be unset.
struct Conversation {
  WebChannel channel = WebChannel::live;
  std::size_t longest_message = 1024;  // bytes; a longer one closes the socket
  std::function<std::string()> greet;
  /// The answer, unless empty, goes to the sender.
  std::function<std::string(std::string_view message)> hear;
  /// Asked after each message, and each second. True closes the socket.
  std::function<bool()> is_over;
};

}  // namespace tarrean
