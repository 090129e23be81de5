#include "sensors/live/udp_port.h"

#include <fmt/core.h>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <utility>

#include "sensors/live/link.h"

namespace tarrean {

class UdpPort::Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(boost::asio::io_context& io, const UdpAddress& local, Handlers handlers)
      : socket(local.host), local_(local), handlers_(std::move(handlers)), readiness_(io), timer_(io) {}
  ~Listener() { readiness_.release(); }

  void open(boost::system::error_code = {}) {
    if (const std::error_code error = socket.bind(local_)) {
      handlers_.state(false, fmt::format("waiting for {}: {}", local_.text(), error.message()));
      return after(retry_interval, &Listener::open);
    }
    handlers_.state(true, "listening on " + local_.text());
    await_packet();
  }

  UdpSocket socket;

 private:
  /// Waking costs more than a packet does. So while over `busy_count` of them come in a `window`, they are
  /// left to gather for a `nap`.
  static constexpr std::chrono::milliseconds window{10};
  static constexpr int busy_count = 30;
  static constexpr std::chrono::microseconds nap{700};
  static constexpr int most_batches = 8;  // before others on this thread have their turn

  void after(Duration wait, void (Listener::*method)(boost::system::error_code)) {
    timer_.expires_after(wait);
    timer_.async_wait(while_alive(this, method));
  }

  void await_packet() {
    if (!readiness_.is_open()) readiness_.assign(socket.descriptor());
    readiness_.async_wait(readiness_.wait_read, while_alive(this, &Listener::drain));
  }

  void drain(boost::system::error_code) {
    int count = 0;
    for (int turn = 0; turn < most_batches && count == turn * UdpSocket::batch; ++turn)
      count += socket.receive(handlers_.packet);
    if (count >= UdpSocket::batch) handlers_.overflow(socket.overflowed());
    if (const auto now = std::chrono::steady_clock::now(); now > window_end_) {
      window_end_ = now + window;
      was_busy_ = std::exchange(in_window_, 0) > busy_count;
    }
    in_window_ += count;
    const bool has_more = count == most_batches * UdpSocket::batch;
    if (!has_more && (count == 0 || !was_busy_)) return await_packet();
    // Asio goes on watching a descriptor that nobody waits for, and would wake for each packet.
    readiness_.release();
    after(has_more ? Duration::zero() : nap, &Listener::drain);
  }

  UdpAddress local_;
  Handlers handlers_;
  boost::asio::posix::stream_descriptor readiness_;
  boost::asio::steady_timer timer_;
  std::chrono::steady_clock::time_point window_end_;
  int in_window_ = 0;
  bool was_busy_ = false;
};

UdpPort::UdpPort(boost::asio::io_context& io, const UdpAddress& local, Handlers handlers)
    : listener_(std::make_shared<Listener>(io, local, std::move(handlers))) {
  listener_->open();
}

const UdpSocket& UdpPort::socket() const { return listener_->socket; }

}  // namespace tarrean
