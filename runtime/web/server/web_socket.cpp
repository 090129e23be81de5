#include "runtime/web/server/web_socket.h"

namespace tarrean {

WebSocket::WebSocket(std::shared_ptr<Connection> connection, Conversation conversation)
    : connection_(std::move(connection)), conversation_(std::move(conversation)), stream_(*connection_) {}

void WebSocket::open(const boost::beast::http::request<boost::beast::http::empty_body>& upgrade) {
  constexpr std::chrono::seconds for_handshake(5), for_ping(10);
  connection_->limit_backlog();
  stream_.set_option(boost::beast::websocket::stream_base::timeout{for_handshake, for_ping, true});
  stream_.read_message_max(conversation_.longest_message);
  stream_.auto_fragment(false);
  stream_.async_accept(upgrade, [self = shared_from_this()](const Connection::Error& error) {
    if (error) return;
    self->open_ = true;
    if (self->conversation_.greet) self->send(self->conversation_.greet());
    self->read();
  });
}

void WebSocket::send(Message message, bool binary) {
  if (!open_) return;
  if (backlog_ > longest_backlog) return drop();
  backlog_ += message->size();
  waiting_.emplace_back(std::move(message), binary);
  if (waiting_.size() == 1) write();
}

void WebSocket::send(std::string text) {
  if (!text.empty()) send(std::make_shared<const std::string>(std::move(text)), false);
}

void WebSocket::close_if_over() {
  if (conversation_.is_over && conversation_.is_over()) drop();
}

void WebSocket::drop() {
  open_ = false;
  connection_->hang_up();
}

void WebSocket::read() {
  stream_.async_read(heard_, [self = shared_from_this()](const Connection::Error& error, std::size_t size) {
    if (error || !self->open_) return self->drop();
    const std::string_view text(static_cast<const char*>(self->heard_.data().data()), size);
    if (self->conversation_.hear) self->send(self->conversation_.hear(text));
    self->heard_.clear();
    self->close_if_over();
    self->read();
  });
}

void WebSocket::write() {
  const auto& [message, binary] = waiting_.front();
  stream_.binary(binary);
  stream_.async_write(boost::asio::buffer(*message),
                      [self = shared_from_this()](const Connection::Error& error, std::size_t) {
                        if (error) return self->drop();
                        self->backlog_ -= self->waiting_.front().first->size();
                        self->waiting_.pop_front();
                        if (!self->waiting_.empty()) self->write();
                      });
}

}  // namespace tarrean
