#include "runtime/bench/loopback_sender.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <bit>
#include <string>
#include <system_error>

namespace tarrean {
namespace {

sockaddr_in loopback(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

/// Returns the socket, bound to a port that the system chose.
int bind_any(int& port) {
  const int bound = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  if (bind(bound, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      getsockname(bound, reinterpret_cast<sockaddr*>(&address), &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "a loopback socket");
  }
  port = ntohs(address.sin_port);
  return bound;
}

}  // namespace

LoopbackSender::LoopbackSender() {
  socket_ = bind_any(port_);
  close(bind_any(port_));
}

LoopbackSender::~LoopbackSender() { close(socket_); }

void LoopbackSender::send(std::string_view bytes) const {
  const sockaddr_in address = loopback(port_);
  sendto(socket_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

void LoopbackSender::send_osc(std::string_view address, float value) const {
  const std::uint32_t big_endian = htonl(std::bit_cast<std::uint32_t>(value));
  std::string packet(address);
  packet.append(4 - address.size() % 4, '\0').append(",f\0\0", 4);
  send(packet.append(reinterpret_cast<const char*>(&big_endian), sizeof big_endian));
}

}  // namespace tarrean
