#include "runtime/web/server/server.h"

#include <fmt/core.h>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/io_context.hpp>
#include <future>
#include <list>

#include "base/platform/mutex.h"
#include "base/platform/threads.h"
#include "runtime/web/server/exchange.h"
#include "runtime/web/server/web_socket.h"
#include "sensors/live/wakeup.h"

namespace tarrean {

namespace asio = boost::asio;

class WebServer::Parts {
 public:
  Parts(const Endpoint& endpoint, const std::optional<CertificateFiles>& certificate, Site& site)
      : endpoint_(asio::ip::make_address(endpoint.host), endpoint.port), site_(site) {
    if (certificate) certificate_.emplace(*certificate);
    each_second();
  }

  State state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  std::size_t audience(WebChannel channel) const {
    return std::ranges::count_if(sockets, [&](const auto& weak) {
      const auto socket = weak.lock();
      return socket && socket->channel() == channel;
    });
  }

  void keep_listening() {
    if (!acceptor_.is_open()) listen();
    if (acceptor_.is_open() && !accepting_) accept();
  }

  asio::io_context io{1};
  TaskQueue tasks{io};
  std::list<std::weak_ptr<WebSocket>> sockets;
  std::thread thread;

 private:
  void each_second() {
    timer_.expires_after(std::chrono::seconds(1));
    timer_.async_wait([this](const Connection::Error&) { each_second(); });
    if (certificate_) renew_certificate();
    keep_listening();
    sweep_sockets();
  }

  void renew_certificate() {
    certificate_->renew();
    const std::scoped_lock lock(mutex_);
    state_.certified_names = certificate_->names();
    state_.certificate_trouble = certificate_->trouble(std::chrono::system_clock::now());
  }

  void listen() {
    const std::scoped_lock lock(mutex_);
    try {
      acceptor_ = asio::ip::tcp::acceptor(io, endpoint_);
      state_.port = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
      state_.problem = error.code().message();
    }
  }

  void accept() {
    accepting_ = true;
    acceptor_.async_accept([this](const Connection::Error& error, asio::ip::tcp::socket socket) {
      accepting_ = false;
      if (error) return;
      begin(std::make_shared<Exchange>(std::move(socket)));
      accept();
    });
  }

  void sweep_sockets() {
    sockets.remove_if([](const auto& weak) { return weak.expired(); });
    for (const auto& weak : sockets) weak.lock()->close_if_over();
  }

  void begin(const std::shared_ptr<Exchange>& exchange) {
    exchanges_.remove_if([](const auto& weak) { return weak.expired(); });
    if (exchanges_.size() >= most_requests) {
      exchanges_.front().lock()->connection->hang_up();
      exchanges_.pop_front();
    }
    exchanges_.push_back(exchange);
    exchange->begin(certificate_ ? &*certificate_ : nullptr, std::bind_front(&Parts::answer, this));
  }

  void answer(Exchange& exchange, const Request& request) {
    if (!boost::beast::websocket::is_upgrade(exchange.header())) return exchange.respond(site_.get(request));
    auto verdict = site_.open_socket(request);
    if (auto* refusal = std::get_if<Response>(&verdict)) return exchange.respond(std::move(*refusal));
    auto& conversation = std::get<Conversation>(verdict);
    sweep_sockets();  // this one may have taken another's place
    if (conversation.channel != WebChannel::phone &&
        audience(WebChannel::live) + audience(WebChannel::listen) >= most_sockets)
      return exchange.respond({503, "Too many browsers are open.\n"});
    const auto socket = std::make_shared<WebSocket>(exchange.connection, std::move(conversation));
    sockets.push_back(socket);
    socket->open(exchange.header());
  }

  asio::ip::tcp::endpoint endpoint_;
  Site& site_;
  std::optional<Certificate> certificate_;
  asio::ip::tcp::acceptor acceptor_{io};
  bool accepting_ = false;
  asio::steady_timer timer_{io};
  std::list<std::weak_ptr<Exchange>> exchanges_;
  mutable Mutex mutex_;
  State state_;  // guarded by `mutex_`
};

WebServer::WebServer(const Endpoint& endpoint, const std::optional<CertificateFiles>& certificate, Site& site)
    : parts_(std::make_unique<Parts>(endpoint, certificate, site)) {
  parts_->thread = std::thread([&io = parts_->io] {
    // Whatever goes wrong with one browser must not end the music.
    while (!io.stopped()) {
      try {
        io.run();
      } catch (const std::exception& error) {
        fmt::print(stderr, "dashboard: {}\n", error.what());
      }
    }
  });
  set_up_thread(parts_->thread, "web", Priority::ordinary);
}

WebServer::~WebServer() {
  parts_->io.stop();
  parts_->thread.join();
}

WebServer::State WebServer::state() const { return parts_->state(); }

void WebServer::post(std::function<void()> work) { parts_->tasks.post(std::move(work)); }

void WebServer::listen_again() {
  const auto task = std::make_shared<std::packaged_task<void()>>([this] { parts_->keep_listening(); });
  const std::future<void> done = task->get_future();
  post([task] { (*task)(); });
  done.wait();
}

void WebServer::broadcast(WebChannel channel, std::string message, bool binary) {
  asio::dispatch(parts_->io,
                 [this, channel, binary, shared = std::make_shared<const std::string>(std::move(message))] {
                   for (const auto& weak : parts_->sockets) {
                     if (const auto socket = weak.lock(); socket && socket->channel() == channel)
                       socket->send(shared, binary);
                   }
                 });
}

std::size_t WebServer::audience(WebChannel channel) const { return parts_->audience(channel); }

}  // namespace tarrean
