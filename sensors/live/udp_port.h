#pragma once

#include "sensors/live/udp_socket.h"

namespace boost::asio {
class io_context;
}

namespace tarrean {

/// Listens on a port, for as long as it lives, on the thread that runs `io`. A port that is taken is tried
/// again twice a second. A flood leaves that thread time for its other work.
class UdpPort {
 public:
  struct Handlers {
    UdpSocket::Receiver packet;
    /// "listening on 127.0.0.1:9000", or why not.
    std::function<void(bool open, std::string state)> state;
    /// How many packets have overflowed so far.
    std::function<void(std::uint64_t count)> overflow;
  };

  UdpPort(boost::asio::io_context& io, const UdpAddress& local, Handlers handlers);

  const UdpSocket& socket() const;

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

}  // namespace tarrean
