#include "sensors/live/udp_socket.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <linux/sock_diag.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace tarrean {
namespace {

constexpr IpAddress any_v4{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255}};
constexpr std::size_t v4_start = 12;
constexpr std::size_t largest_datagram = 65536;
/// Rides out a busy moment. Linux grants at most net.core.rmem_max.
constexpr int socket_room = 4 << 20;

union SocketAddress {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;
};

SocketAddress to_system(const UdpAddress& address, bool v4) {
  SocketAddress converted{};
  if (v4) {
    converted.v4 = {AF_INET, htons(address.port)};
    std::memcpy(&converted.v4.sin_addr, &address.host.bytes[v4_start], sizeof(in_addr));
  } else {
    converted.v6 = {AF_INET6, htons(address.port)};
    std::memcpy(&converted.v6.sin6_addr, address.host.bytes.data(), sizeof(in6_addr));
  }
  return converted;
}

UdpAddress from_system(const SocketAddress& address) {
  UdpAddress converted{any_v4, ntohs(address.v4.sin_port)};
  if (address.any.sa_family == AF_INET) {
    std::memcpy(&converted.host.bytes[v4_start], &address.v4.sin_addr, sizeof(in_addr));
  } else {
    std::memcpy(converted.host.bytes.data(), &address.v6.sin6_addr, sizeof(in6_addr));
  }
  return converted;
}

std::error_code error_unless(bool succeeded) {
  return succeeded ? std::error_code() : std::error_code(errno, std::generic_category());
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(const std::string& text) {
  IpAddress address = any_v4;
  const bool read = inet_pton(AF_INET, text.c_str(), &address.bytes[v4_start]) == 1 ||
                    inet_pton(AF_INET6, text.c_str(), address.bytes.data()) == 1;
  return read ? std::optional(address) : std::nullopt;
}

std::string IpAddress::text() const {
  if (is_v4()) return fmt::format("{}.{}.{}.{}", bytes[12], bytes[13], bytes[14], bytes[15]);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
}

bool IpAddress::is_v4() const { return std::equal(bytes.begin(), &bytes[v4_start], any_v4.bytes.begin()); }
bool IpAddress::is_loopback() const { return is_v4() ? bytes[v4_start] == 127 : *this == parse("::1"); }
bool IpAddress::is_any() const { return *this == any_v4 || *this == IpAddress{}; }

std::string UdpAddress::text() const {
  return host.is_v4() ? fmt::format("{}:{}", host.text(), port) : fmt::format("[{}]:{}", host.text(), port);
}

UdpSocket::UdpSocket(const IpAddress& like)
    : is_v4_(like.is_v4()),
      descriptor_(socket(is_v4_ ? AF_INET : AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)),
      failure_(error_unless(descriptor_ >= 0)) {
  for (const int way : {SO_RCVBUF, SO_SNDBUF})
    setsockopt(descriptor_, SOL_SOCKET, way, &socket_room, sizeof socket_room);
}

UdpSocket::~UdpSocket() { close(descriptor_); }

std::error_code UdpSocket::bind(const UdpAddress& local) {
  const SocketAddress address = to_system(local, is_v4_);
  return failure_ ? failure_ : error_unless(::bind(descriptor_, &address.any, sizeof address) == 0);
}

int UdpSocket::port() const {
  SocketAddress address{};
  socklen_t size = sizeof address;
  getsockname(descriptor_, &address.any, &size);
  return from_system(address).port;
}

std::error_code UdpSocket::send(std::string_view packet, const UdpAddress& to) const {
  const SocketAddress address = to_system(to, is_v4_);
  if (failure_) return failure_;
  return error_unless(sendto(descriptor_, packet.data(), packet.size(), 0, &address.any, sizeof address) >=
                      0);
}

int UdpSocket::receive(const Receiver& receiver) {
  // Left uncleared, so that only the pages which packets reach take memory.
  if (!packets_) packets_.reset(new char[batch * largest_datagram]);
  std::array<SocketAddress, batch> senders;
  std::array<iovec, batch> places;
  std::array<mmsghdr, batch> headers;
  for (int i = 0; i < batch; ++i) {
    places[i] = {&packets_[i * largest_datagram], largest_datagram};
    headers[i] = {{&senders[i], sizeof(SocketAddress), &places[i], 1}};
  }
  const int count = std::max(0, recvmmsg(descriptor_, headers.data(), batch, 0, nullptr));
  for (int i = 0; i < count; ++i)
    receiver({&packets_[i * largest_datagram], headers[i].msg_len}, from_system(senders[i]));
  return count;
}

std::uint64_t UdpSocket::overflowed() const {
  std::array<std::uint32_t, SK_MEMINFO_VARS> figures{};
  socklen_t size = sizeof figures;
  getsockopt(descriptor_, SOL_SOCKET, SO_MEMINFO, figures.data(), &size);
  return figures[SK_MEMINFO_DROPS];
}

}  // namespace tarrean
