#pragma once

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "runtime/web/server/connection.h"
#include "runtime/web/server/conversation.h"

namespace tarrean {

/// One open WebSocket. It lives for as long as a read or a write is under way.
class WebSocket : public std::enable_shared_from_this<WebSocket> {
 public:
  using Message = std::shared_ptr<const std::string>;

  /// A browser that falls so many bytes behind is dropped.
  static constexpr std::size_t longest_backlog = 512 << 10;

  WebSocket(std::shared_ptr<Connection> connection, Conversation conversation);

  void open(const boost::beast::http::request<boost::beast::http::empty_body>& upgrade);
  void send(Message message, bool binary);
  void close_if_over();

  WebChannel channel() const { return conversation_.channel; }

 private:
  void send(std::string text);
  void drop();
  void read();
  void write();

  std::shared_ptr<Connection> connection_;
  Conversation conversation_;
  boost::beast::websocket::stream<Connection&, false> stream_;
  boost::beast::flat_buffer heard_;
  std::deque<std::pair<Message, bool>> waiting_;
  std::size_t backlog_ = 0;
  bool open_ = false;
};

}  // namespace tarrean
