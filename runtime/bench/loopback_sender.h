#pragma once

#include <string_view>

namespace tarrean {

/// Sends datagrams to a loopback port that was free when this object was made.
class LoopbackSender {
 public:
  LoopbackSender();
  LoopbackSender(const LoopbackSender&) = delete;
  ~LoopbackSender();

  int port() const { return port_; }
  void send(std::string_view bytes) const;
  void send_osc(std::string_view address, float value) const;

 private:
  int socket_;
  int port_;
};

}  // namespace tarrean
