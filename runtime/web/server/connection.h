#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/role.hpp>

#include "runtime/web/server/certificate.h"

namespace tarrean {

/// An Asio stream, with TLS or without, for one thread. It hides which, and the types of its handlers, so
/// that Beast's and TLS's templates are each compiled once. It must outlive what it has begun.
class Connection {
 public:
  using Error = boost::system::error_code;
  using executor_type = boost::asio::ip::tcp::socket::executor_type;

  explicit Connection(boost::asio::ip::tcp::socket socket) : socket_(std::move(socket)) {}
  Connection(const Connection&) = delete;

  /// Shakes hands if there is a `certificate`, and the other side begins with TLS.
  void begin(const Certificate* certificate, std::function<void(const Error&)> done);
  bool is_encrypted() const { return tls_.has_value(); }
  /// Lets the kernel hold little of what is written, so that a slow reader shows.
  void limit_backlog();
  void hang_up();

  executor_type get_executor() { return socket_.get_executor(); }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    read(listed<boost::asio::mutable_buffer>(buffers), copyable(std::forward<Handler>(handler)));
  }
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    write(listed<boost::asio::const_buffer>(buffers), copyable(std::forward<Handler>(handler)));
  }

  // Beast ends a WebSocket through these two.
  friend void beast_close_socket(Connection& connection) { connection.hang_up(); }
  template <class Handler>
  friend void async_teardown(boost::beast::role_type, Connection& connection, Handler handler) {
    connection.hang_up();
    boost::asio::post(connection.get_executor(), [done = std::move(handler)]() mutable { done(Error()); });
  }

 private:
  using Done = std::function<void(const Error&, std::size_t)>;

  template <class Buffer>
  static std::vector<Buffer> listed(const auto& buffers) {
    return {boost::asio::buffer_sequence_begin(buffers), boost::asio::buffer_sequence_end(buffers)};
  }
  template <class Handler>
  static Done copyable(Handler handler) {
    return [shared = std::make_shared<Handler>(std::move(handler))](const Error& error, std::size_t size) {
      std::move (*shared)(error, size);
    };
  }

  void read(const std::vector<boost::asio::mutable_buffer>& buffers, Done done);
  void write(const std::vector<boost::asio::const_buffer>& buffers, Done done);

  boost::asio::ip::tcp::socket socket_;
  std::optional<boost::asio::ssl::stream<boost::asio::ip::tcp::socket&>> tls_;
  std::uint8_t first_byte_ = 0;
};

}  // namespace tarrean
