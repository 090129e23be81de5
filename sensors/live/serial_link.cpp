#include <fmt/core.h>
#include <unistd.h>

#include <boost/asio/serial_port.hpp>
#include <boost/asio/steady_timer.hpp>
#include <future>

#include "sensors/live/link.h"
#include "sensors/live/serial_device.h"
#include "sensors/wire/safe_text.h"
#include "sensors/wire/serial_decoder.h"

namespace tarrean {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

/// Bytes that come this soon after opening were already on their way, so their line may have lost its start.
constexpr auto mid_line_window = 50ms;

/// Only an error closes the port, never silence: opening resets an Arduino, which then needs up to 3 s, so
/// reopening a silent one could go on for ever.
class SerialLink : public std::enable_shared_from_this<SerialLink> {
 public:
  SerialLink(asio::io_context& io, Router& router) : router_(router), port_(io), timer_(io) {}

  ~SerialLink() {
    if (!opening_.valid()) return;
    if (const int descriptor = opening_.get().descriptor; descriptor >= 0) close(descriptor);
  }

  /// Opening runs on a thread of its own, as drivers may block in it.
  void open(error_code = {}) {
    opening_ = std::async(std::launch::async, open_serial_port, router_.device());
    after(2ms, &SerialLink::adopt);
  }

 private:
  void adopt(error_code error) {
    if (opening_.wait_for(0s) != std::future_status::ready) return after(10ms, &SerialLink::adopt);
    const OpenedPort opened = opening_.get();
    if (opened.descriptor < 0) return retry(opened.text);
    if (port_.assign(opened.descriptor, error)) {
      close(opened.descriptor);
      return retry(error.message());
    }
    opened_at_ = std::chrono::steady_clock::now();
    router_.set_state(true,
                      fmt::format("reading {} at {} baud", printable(opened.text), router_.device().baud));
    read();
  }

  void read() { port_.async_read_some(asio::buffer(bytes_), while_alive(this, &SerialLink::received)); }

  void received(error_code error, std::size_t size) {
    if (error) {
      port_.close(error);
      return retry("it was unplugged");
    }
    if (opened_at_) decoder_.restart(std::chrono::steady_clock::now() - *opened_at_ < mid_line_window);
    opened_at_.reset();
    const std::vector<Message> messages = decoder_.decode({bytes_.data(), size});
    for (const Message& message : messages) answer_prompt(message);
    router_.deliver(messages);
    read();
  }

  void answer_prompt(const Message& message) {
    const std::string& prompt = router_.device().prompt;
    if (prompt.empty() || message.remark.find(prompt) == std::string::npos) return;
    port_.async_write_some(asio::buffer("\n", 1), [](error_code, std::size_t) {});  // reading finds any fault
  }

  void retry(std::string_view reason) {
    router_.set_state(false, fmt::format("waiting for {}: {}", printable(router_.device().name), reason));
    after(retry_interval, &SerialLink::open);
  }

  void after(std::chrono::milliseconds delay, void (SerialLink::*step)(error_code)) {
    timer_.expires_after(delay);
    timer_.async_wait(while_alive(this, step));
  }

  Router& router_;
  asio::serial_port port_;
  asio::steady_timer timer_;
  std::future<OpenedPort> opening_;
  std::optional<std::chrono::steady_clock::time_point> opened_at_;  // until the first bytes come
  SerialDecoder decoder_;
  std::array<char, 4096> bytes_{};
};

}  // namespace

Link open_serial_link(asio::io_context& io, Router& router) {
  const auto link = std::make_shared<SerialLink>(io, router);
  link->open();
  return link;
}

}  // namespace tarrean
