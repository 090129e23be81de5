#include "tools/rigs/osc_client.h"

#include <poll.h>

#include <atomic>
#include <random>

#include "sensors/wire/osc_packet.h"

namespace tarrean {

OscClient::OscClient(const std::string& host) {
  if (const std::error_code error = socket_.bind({IpAddress::parse(host).value(), 0}))
    throw std::system_error(error, "a loopback socket");
}

int OscClient::free_port() {
  constexpr unsigned lowest = 10'000, kernels_own = 32'768;
  static std::atomic<unsigned> next = std::random_device()();
  for (unsigned tries = lowest; tries < kernels_own; ++tries) {
    const UdpAddress address = UdpAddress::loopback(int(lowest + next++ % (kernels_own - lowest)));
    if (!UdpSocket(address.host).bind(address)) return address.port;
  }
  throw std::runtime_error("no loopback port is free");
}

std::optional<OscClient::Heard> OscClient::receive(Duration patience) {
  pollfd waiting{descriptor(), POLLIN, 0};
  if (heard_.empty() &&
      poll(&waiting, 1, int(std::chrono::ceil<std::chrono::milliseconds>(patience).count())) > 0) {
    socket_.receive([&](std::string_view packet, const UdpAddress&) {
      const WallTime arrival = std::chrono::system_clock::now();
      for (Message& message : decode_osc_packet(packet))
        heard_.push_back({std::move(message), time_of_bundle(packet, arrival), arrival});
    });
  }
  if (heard_.empty()) return std::nullopt;
  Heard first = std::move(heard_.front());
  heard_.pop_front();
  return first;
}

}  // namespace tarrean
