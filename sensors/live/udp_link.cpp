#include <fcntl.h>
#include <fmt/core.h>

#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "sensors/live/link.h"
#include "sensors/wire/osc_packet.h"

namespace tarrean {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;

class UdpLink : public std::enable_shared_from_this<UdpLink> {
 public:
  UdpLink(asio::io_context& io, Router& router) : router_(router), socket_(io), timer_(io) {}

  /// The port is not shared with other programs: one of the two would silently hear nothing.
  void open(error_code error = {}) {
    const DevicePlan& device = router_.device();
    const udp::endpoint local(asio::ip::make_address(device.host), device.port);
    if (socket_.open(local.protocol(), error) || socket_.bind(local, error)) return retry(error);
    fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
    socket_.set_option(udp::socket::receive_buffer_size(1 << 20), error);  // rides out a busy moment
    const std::string reach =
        local.address().is_loopback()
            ? fmt::format(" (this machine only; a phone needs osc = \"0.0.0.0:{}\")", device.port)
            : "";
    router_.set_state(true, fmt::format("listening on {}{}", device.name, reach));
    receive();
  }

 private:
  void receive() {
    socket_.async_receive_from(asio::buffer(packet_), sender_, while_alive(this, &UdpLink::received));
  }

  void received(error_code error, std::size_t size) {
    if (error) return retry(error);
    // Not the sender's port: some open a new socket for every message.
    router_.deliver(decode_osc_packet({packet_.data(), size}), sender_.address().to_string());
    receive();
  }

  void retry(error_code error) {
    router_.set_state(false, fmt::format("waiting for {}: {}", router_.device().name, error.message()));
    socket_.close(error);
    timer_.expires_after(retry_interval);
    timer_.async_wait(while_alive(this, &UdpLink::open));
  }

  Router& router_;
  udp::socket socket_;
  asio::steady_timer timer_;
  udp::endpoint sender_;
  std::array<char, 65536> packet_{};
};

}  // namespace

Link open_udp_link(asio::io_context& io, Router& router) {
  const auto link = std::make_shared<UdpLink>(io, router);
  link->open();
  return link;
}

}  // namespace tarrean
