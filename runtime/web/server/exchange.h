#pragma once

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fstream>

#include "base/time.h"
#include "runtime/web/server/connection.h"
#include "runtime/web/server/http.h"

namespace tarrean {

/// One request and its response, after which the connection closes. It lives for as long as a read or a write
/// is under way.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  explicit Exchange(boost::asio::ip::tcp::socket socket);

  /// Calls `answer` with a GET or a HEAD, and refuses all else. `certificate` may be null.
  void begin(const Certificate* certificate, std::function<void(Exchange&, const Request&)> answer);
  void respond(Response answer);

  const auto& header() const { return parser_.get(); }

  const std::shared_ptr<Connection> connection;

 private:
  Request request() const;
  void set_deadline(Duration patience);
  /// Goes to the part of the file that is asked for.
  void choose_range();
  void send_rest();

  boost::asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  boost::beast::http::request_parser<boost::beast::http::empty_body>
      parser_;  // refuses a body, and a header past 8 KiB
  boost::beast::http::response<boost::beast::http::string_body> response_;
  std::ifstream file_;
  std::uint64_t unsent_ = 0;  // bytes of the file
};

}  // namespace tarrean
