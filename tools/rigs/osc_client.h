#pragma once

#include <deque>

#include "base/time.h"
#include "sensors/live/udp_socket.h"
#include "sensors/wire/message.h"
#include "sensors/wire/osc_writing.h"

namespace tarrean {

/// An app on this machine: one loopback socket that sends OSC and hears what comes back.
class OscClient {
 public:
  struct Heard {
    Message message;
    std::optional<WallTime> tag;  // of its bundle
    WallTime arrival;
  };

  /// `host`: any address of 127.0.0.0/8. Throws std::system_error.
  explicit OscClient(const std::string& host = "127.0.0.1");

  /// A loopback port that is free at this moment, and that the kernel gives to no socket by itself.
  static int free_port();

  int port() const { return socket_.port(); }
  int descriptor() const { return socket_.descriptor(); }

  void send(int port, const std::string& address, const std::vector<OscValue>& values = {}) const {
    send_packet(port, encode_osc_message(address, values));
  }
  void send_packet(int port, std::string_view bytes) const { socket_.send(bytes, {loopback_, port}); }

  /// The next message. Empty if none comes within `patience`.
  std::optional<Heard> receive(Duration patience = {});

 private:
  IpAddress loopback_ = UdpAddress::loopback(0).host;
  UdpSocket socket_{loopback_};
  std::deque<Heard> heard_;
};

}  // namespace tarrean
