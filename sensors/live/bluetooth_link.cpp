#include <atomic>
#include <thread>

#include "sensors/live/bluez.h"
#include "sensors/live/link.h"
#include "sensors/live/wakeup.h"

namespace tarrean {
namespace {

namespace asio = boost::asio;

/// Calls to BlueZ block, so they have a thread of their own, which hands its news to the loop.
class BluetoothLink : public std::enable_shared_from_this<BluetoothLink> {
 public:
  BluetoothLink(asio::io_context& io, Router& router) : router_(router), loop_(io) {}

  void open() {
    const auto on_loop = [this](auto handler) {
      return [this, handler](auto... news) { loop_.post([=] { handler(news...); }); };
    };
    thread_ = std::jthread(
        follow_sensor, router_.device().name,
        SensorListener{on_loop(while_alive(this, &BluetoothLink::set_state)),
                       on_loop(while_alive(this, &BluetoothLink::notified)),
                       [this](Kind kind) { return (kind == Kind::ecg ? wants_ecg_ : wants_accel_).load(); }});
  }

 private:
  void set_state(bool connected, const std::string& state) {
    router_.set_state(connected, state);
    note_wants();
  }

  void notified(Characteristic from, const std::vector<std::uint8_t>& bytes) {
    router_.deliver(
        decoder_.decode(from, bytes, to_seconds(std::chrono::steady_clock::now().time_since_epoch())));
    note_wants();
  }

  /// Inputs come and go with a reload.
  void note_wants() {
    wants_ecg_ = router_.wants(Kind::ecg);
    wants_accel_ = router_.wants(Kind::accel);
  }

  Router& router_;
  TaskQueue loop_;
  GattDecoder decoder_;
  std::atomic<bool> wants_ecg_ = false, wants_accel_ = false;
  std::jthread thread_;
};

}  // namespace

Link open_bluetooth_link(asio::io_context& io, Router& router) {
  const auto link = std::make_shared<BluetoothLink>(io, router);
  link->open();
  return link;
}

}  // namespace tarrean
