#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runtime/web/http.h"
#include "runtime/web/web_settings.h"

namespace tarrean {

/// The WebSockets: /live carries frames and commands as JSON, and /listen carries sound.
enum class WebChannel : bool { live, listen };

/// What a WebServer serves. All of it is called on the server's thread.
class Site {
 public:
  virtual ~Site() = default;

  virtual Response get(const Request& request) = 0;
  /// Empty: the WebSocket may open.
  virtual std::optional<Response> refuse_socket(const Request& request) = 0;
  /// The first message on /live.
  virtual std::string greeting() = 0;
  /// A message on /live. The answer, unless empty, goes to its sender.
  virtual std::string hear(std::string_view message) = 0;
};

/// HTTP and WebSockets on a thread of their own, within fixed bounds. A port that is taken is tried again
/// each second. Boost.Beast stays behind this class.
class WebServer {
 public:
  static constexpr std::size_t most_sockets = 64;
  /// Past this many unfinished requests, the oldest is dropped.
  static constexpr std::size_t most_requests = 256;
  /// A browser that falls so many bytes behind is dropped.
  static constexpr std::size_t longest_backlog = 512 << 10;

  struct State {
    int port = 0;         // 0 while it does not listen
    std::string problem;  // and then, why
  };

  WebServer(const Endpoint& endpoint, Site& site);
  ~WebServer();

  /// Any thread may call these three.
  State state() const;
  void post(std::function<void()> work);
  void broadcast(WebChannel channel, std::string message, bool binary = false);

  /// The server's thread only.
  std::size_t audience(WebChannel channel) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarrean
