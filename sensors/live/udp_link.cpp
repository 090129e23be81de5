#include <fmt/core.h>

#include "sensors/live/link.h"
#include "sensors/live/udp_port.h"
#include "sensors/wire/osc_packet.h"

namespace tarrean {

Link open_udp_link(boost::asio::io_context& io, Router& router) {
  const UdpAddress local = router.device().address;
  const auto deliver = [&router](std::string_view packet, const UdpAddress& sender) {
    router.deliver(decode_osc_packet(packet), sender.host.text(), sender.port);
  };
  const auto set_state = [&router, local](bool open, std::string state) {
    if (open && local.host.is_loopback())
      state += fmt::format(" (this machine only; a phone needs osc = \"0.0.0.0:{}\")", local.port);
    router.set_state(open, std::move(state));
  };
  return std::make_shared<UdpPort>(
      io, local,
      UdpPort::Handlers{deliver, set_state, [&router](std::uint64_t count) { router.set_lost(count); }});
}

}  // namespace tarrean
