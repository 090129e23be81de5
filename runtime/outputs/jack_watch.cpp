#include "runtime/outputs/jack_watch.h"

#include <jack/jack.h>

#include <future>
#include <mutex>
#include <thread>

namespace tarrean {

std::shared_ptr<JackWatch> JackWatch::of_running_server() {
  static std::mutex mutex;
  static std::weak_ptr<JackWatch> current;
  const std::scoped_lock lock(mutex);
  if (auto watch = current.lock()) return watch->shut_down() ? nullptr : watch;

  // A frozen server never answers, so another thread asks, and a later call may collect the answer.
  // Never destroyed: closing a client at the exit could hang in the same way.
  static auto& answer = *new std::future<std::shared_ptr<JackWatch>>;
  Duration patience{};
  if (!answer.valid()) {
    std::packaged_task ask(&JackWatch::open);
    answer = ask.get_future();
    std::thread(std::move(ask)).detach();
    patience = std::chrono::seconds(3);
  }
  if (answer.wait_for(patience) != std::future_status::ready) return nullptr;
  const std::shared_ptr<JackWatch> watch = answer.get();
  current = watch;
  return watch;
}

std::shared_ptr<JackWatch> JackWatch::open() {
  // libjack prints five lines for each server that it does not find.
  jack_set_error_function([](const char*) {});
  jack_set_info_function([](const char*) {});
  auto watch = std::make_shared<JackWatch>();
  watch->client_ = jack_client_open("tarrean-watch", JackNoStartServer, nullptr);
  if (!watch->client_) return nullptr;
  jack_on_shutdown(
      watch->client_, [](void* self) { static_cast<JackWatch*>(self)->shut_down_ = true; }, watch.get());
  return watch;
}

JackWatch::~JackWatch() {
  if (client_) jack_client_close(client_);
}

std::uint32_t JackWatch::frame() const { return jack_last_frame_time(client_); }

Duration JackWatch::period() const {
  return from_seconds(double(jack_get_buffer_size(client_)) / jack_get_sample_rate(client_));
}

int JackWatch::listeners(const std::string& port) const {
  const jack_port_t* found = jack_port_by_name(client_, port.c_str());
  return found ? jack_port_connected(found) : 0;
}

}  // namespace tarrean
