#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "sensors/live/bluez.h"
#include "sensors/live/link.h"
#include "sensors/wire/heart_rate_measurement.h"

namespace tarrean {
namespace {

namespace asio = boost::asio;

/// Calls to BlueZ block, so they have a thread of their own, which hands its news to the loop.
class StrapLink : public std::enable_shared_from_this<StrapLink> {
 public:
  StrapLink(asio::io_context& io, Router& router) : router_(router), work_(io.get_executor()) {}

  void open() {
    const auto on_loop = [loop = work_.get_executor()](auto handler) {
      return [loop, handler](auto... news) { asio::post(loop, [=] { handler(news...); }); };
    };
    thread_ = std::jthread(follow_strap, router_.device().name,
                           StrapListener{on_loop(while_alive(this, &StrapLink::set_state)),
                                         on_loop(while_alive(this, &StrapLink::measured))});
  }

 private:
  void set_state(bool connected, const std::string& state) { router_.set_state(connected, state); }

  void measured(const std::vector<std::uint8_t>& bytes) {
    const Message message = decode_heart_rate_measurement(bytes);
    router_.deliver({&message, 1});
  }

  Router& router_;
  asio::executor_work_guard<asio::io_context::executor_type> work_;
  std::jthread thread_;
};

}  // namespace

Link open_strap_link(asio::io_context& io, Router& router) {
  const auto link = std::make_shared<StrapLink>(io, router);
  link->open();
  return link;
}

}  // namespace tarrean
