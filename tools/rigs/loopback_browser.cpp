#include "tools/rigs/loopback_browser.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

namespace tarrean {
namespace {

// Of a WebSocket frame's first two bytes (RFC 6455, section 5.2).
constexpr int final_frame = 0x80, masked = 0x80, closing = 0x8, ping = 0x9, pong = 0xA;
constexpr std::size_t two_more = 126, eight_more = 127;

}  // namespace

LoopbackBrowser::LoopbackBrowser(int port, std::string_view request, const std::filesystem::path& trusted)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{60, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);  // as browsers do
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int code = errno;
    close(socket_);
    throw std::system_error(code, std::generic_category(), "the dashboard");
  }
  if (!trusted.empty() && !shake_hands(trusted)) {
    close(socket_);
    throw std::runtime_error("the dashboard does not have that certificate");
  }
  write(request);
}

bool LoopbackBrowser::shake_hands(const std::filesystem::path& trusted) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL
  const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX_load_verify_file(context.get(), trusted.c_str());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  tls_.reset(SSL_new(context.get()), SSL_free);
  SSL_set_fd(tls_.get(), socket_);
  return SSL_connect(tls_.get()) == 1;
}

void LoopbackBrowser::write(std::string_view bytes) const {
  if (tls_) {
    SSL_write(tls_.get(), bytes.data(), int(bytes.size()));
  } else {
    ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
}

LoopbackBrowser::~LoopbackBrowser() { close(socket_); }

std::string LoopbackBrowser::get(std::string_view target, std::string_view headers) {
  return fmt::format("GET {} HTTP/1.1\r\n{}\r\n", target, headers);
}

std::string LoopbackBrowser::upgrade(std::string_view target, std::string_view headers) {
  return get(target,
             fmt::format("{}Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                         "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n",
                         headers));
}

std::string LoopbackBrowser::read(std::size_t count) {
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < count;) {
    const ssize_t more = tls_ ? SSL_read(tls_.get(), &bytes[done], int(count - done))
                              : recv(socket_, &bytes[done], count - done, 0);
    if (more <= 0) return bytes.substr(0, done);
    done += more;
  }
  return bytes;
}

std::string LoopbackBrowser::head() {
  std::string text;
  for (std::string byte; !text.ends_with("\r\n\r\n") && !(byte = read(1)).empty();) text += byte;
  return text;
}

std::string LoopbackBrowser::body() {
  std::string text;
  for (std::string block; !(block = read(1 << 16)).empty();) text += block;
  return text;
}

std::optional<std::string> LoopbackBrowser::receive() {
  for (std::string header; (header = read(2)).size() == 2;) {
    std::size_t size = header[1] & 0x7F;
    if (size >= two_more) {
      const std::string digits = read(size == eight_more ? 8 : 2);
      size = 0;
      for (const unsigned char digit : digits) size = size << 8 | digit;
    }
    std::string payload = read(size);
    const int opcode = header[0] & 0x0F;
    if (opcode == closing || payload.size() < size) break;
    if (opcode != ping) return payload;
    send(payload, pong);
  }
  return std::nullopt;
}

void LoopbackBrowser::send(std::string_view payload, int opcode) const {
  const std::size_t size = payload.size();
  std::string frame{char(final_frame | opcode), char(masked | std::min(size, two_more))};
  if (size >= two_more) frame += {char(size >> 8), char(size)};
  frame.append(4, '\0').append(payload);  // a mask of zeros changes nothing
  write(frame);
}

}  // namespace tarrean
