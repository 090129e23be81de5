#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ssl_st;

namespace tarrean {

/// Just enough of a browser to ask a dashboard on this machine for one thing.
class LoopbackBrowser {
 public:
  /// Sends `request` as it is: over TLS if there is a `trusted` certificate, which the server must have.
  /// Throws std::runtime_error.
  LoopbackBrowser(int port, std::string_view request, const std::filesystem::path& trusted = {});
  LoopbackBrowser(const LoopbackBrowser&) = delete;
  ~LoopbackBrowser();

  /// `headers`: whole lines.
  static std::string get(std::string_view target, std::string_view headers = "Host: localhost\r\n");
  static std::string upgrade(std::string_view target, std::string_view headers = "Host: localhost\r\n");

  /// The response's status line and headers. Call it once, before what follows.
  std::string head();
  /// All until the server hangs up.
  std::string body();

  /// The next message of a WebSocket; pings are answered. Empty when it has closed, or is mute for a minute.
  std::optional<std::string> receive();
  void send(std::string_view text) const { send(text, 0x1); }

 private:
  void send(std::string_view payload, int opcode) const;
  std::string read(std::size_t count);
  void write(std::string_view bytes) const;
  bool shake_hands(const std::filesystem::path& trusted);

  int socket_;
  std::shared_ptr<ssl_st> tls_;
};

}  // namespace tarrean
