#pragma once

#include <memory>
#include <variant>

#include "runtime/web/server/conversation.h"
#include "runtime/web/server/endpoint.h"
#include "runtime/web/server/http.h"

namespace tarrean {

/// What a WebServer serves. All of it is called on the server's thread.
class Site {
 public:
  virtual ~Site() = default;

  virtual Response get(const Request& request) = 0;
  /// For a WebSocket: its refusal, or what is said on it.
  virtual std::variant<Response, Conversation> open_socket(const Request& request) = 0;
};

/// HTTP and WebSockets on a thread of their own, within fixed bounds. Each second, a port that is taken is
/// tried again, and a certificate is read again. Boost.Beast stays behind this class.
class WebServer {
 public:
  /// Of the dashboard. Phones are the site's to count.
  static constexpr std::size_t most_sockets = 64;
  /// Past this many unfinished requests, the oldest is dropped.
  static constexpr std::size_t most_requests = 256;

  struct State {
    int port = 0;         // 0 while it does not listen
    std::string problem;  // and then, why
    std::vector<std::string> certified_names;
    std::string certificate_trouble;
  };

  /// With a `certificate` it speaks both TLS and plain HTTP, on the one port. Throws UserError.
  WebServer(const Endpoint& endpoint, const std::optional<CertificateFiles>& certificate, Site& site);
  ~WebServer();

  /// Any thread may call these three.
  State state() const;
  void post(std::function<void()> work);
  void broadcast(WebChannel channel, std::string message, bool binary = false);

  /// Any other thread. Returns once a port that was taken has been tried again.
  void listen_again();

  /// The server's thread only.
  std::size_t audience(WebChannel channel) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarrean
