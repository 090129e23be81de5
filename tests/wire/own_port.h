#pragma once

#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace tarrean {

/// A UDP port on loopback that the kernel chose, held until `release`.
class OwnPort {
 public:
  OwnPort() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
    number = std::to_string(ntohs(address.sin_port));
  }
  OwnPort(const OwnPort&) = delete;
  ~OwnPort() { release(); }

  void release() {
    if (socket_ >= 0) close(socket_);
    socket_ = -1;
  }

  /// Call only once the code under test has the port.
  void oscsend(std::string_view message) const {
    REQUIRE(std::system(fmt::format("oscsend 127.0.0.1 {} {}", number, message).c_str()) == 0);
  }

  std::string number;

 private:
  int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

}  // namespace tarrean
