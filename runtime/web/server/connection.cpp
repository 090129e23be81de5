#include "runtime/web/server/connection.h"

namespace tarrean {

void Connection::begin(const Certificate* certificate, std::function<void(const Error&)> done) {
  constexpr std::uint8_t handshake_record = 22;  // RFC 8446, section 5.1
  Error not_vital;
  socket_.set_option(boost::asio::ip::tcp::no_delay(true), not_vital);
  socket_.async_receive(boost::asio::buffer(&first_byte_, 1), socket_.message_peek,
                        [this, certificate, done = std::move(done)](const Error& error, std::size_t) {
                          if (error || !certificate || first_byte_ != handshake_record) return done(error);
                          tls_.emplace(socket_, certificate->context());
                          tls_->async_handshake(boost::asio::ssl::stream_base::server, done);
                        });
}

void Connection::limit_backlog() {
  constexpr int bytes = 64 << 10;  // Linux would let it grow to megabytes
  Error not_vital;
  socket_.set_option(boost::asio::socket_base::send_buffer_size(bytes), not_vital);
}

void Connection::hang_up() {
  Error already_closed;
  socket_.close(already_closed);
}

void Connection::read(const std::vector<boost::asio::mutable_buffer>& buffers, Done done) {
  tls_ ? tls_->async_read_some(buffers, std::move(done)) : socket_.async_read_some(buffers, std::move(done));
}

void Connection::write(const std::vector<boost::asio::const_buffer>& buffers, Done done) {
  tls_ ? tls_->async_write_some(buffers, std::move(done))
       : socket_.async_write_some(buffers, std::move(done));
}

}  // namespace tarrean
