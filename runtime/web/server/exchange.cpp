#include "runtime/web/server/exchange.h"

#include <fmt/core.h>

#include <boost/asio/write.hpp>
#include <charconv>

namespace tarrean {
namespace {

namespace http = boost::beast::http;

constexpr Duration request_patience = std::chrono::seconds(5);
constexpr Duration response_patience = std::chrono::seconds(60);  // and again for each piece of a file
constexpr std::uint64_t file_piece = 64 << 10;

/// The page loads nothing from elsewhere, and no other page may frame or embed it.
constexpr std::pair<const char*, const char*> standing_headers[] = {
    {"Content-Security-Policy",
     "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"}};

std::optional<std::uint64_t> whole_number(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

/// The start and the end of "bytes=5-9", "bytes=5-" or "bytes=-5". Any other may be ignored (RFC 9110, 14.2).
std::optional<std::pair<std::uint64_t, std::uint64_t>> byte_range(std::string_view header,
                                                                  std::uint64_t size) {
  constexpr std::string_view unit = "bytes=";
  const std::size_t dash = header.find('-');
  if (!header.starts_with(unit) || dash == header.npos) return std::nullopt;
  const auto first = whole_number(header.substr(unit.size(), dash - unit.size()));
  const auto last = whole_number(header.substr(dash + 1));
  if (first && dash + 1 == header.size()) return {{*first, size}};
  if (last && dash == unit.size()) return {{size - std::min(*last, size), size}};
  if (first && last && first <= last) return {{*first, *last < size ? *last + 1 : size}};
  return std::nullopt;
}

}  // namespace

Exchange::Exchange(boost::asio::ip::tcp::socket socket)
    : connection(std::make_shared<Connection>(std::move(socket))), deadline_(connection->get_executor()) {}

void Exchange::begin(const Certificate* certificate, std::function<void(Exchange&, const Request&)> answer) {
  set_deadline(request_patience);
  const auto on_header = [self = shared_from_this(), answer = std::move(answer)](
                             const Connection::Error& error, std::size_t) {
    if (error) return self->respond({400, "Send a GET request with no body, and under 8 KiB of headers.\n"});
    const http::verb method = self->header().method();
    if (method != http::verb::get && method != http::verb::head)
      return self->respond({405, "Only GET is served.\n"});
    answer(*self, self->request());
  };
  connection->begin(certificate, [this, on_header](const Connection::Error& error) {
    if (!error) http::async_read(*connection, buffer_, parser_, on_header);
  });
}

Request Exchange::request() const {
  const std::string target = header().target();
  const std::size_t mark = target.find('?');
  return {.path = target.substr(0, mark),
          .query = mark == target.npos ? "" : target.substr(mark + 1),
          .host = header()[http::field::host],
          .origin = header()[http::field::origin],
          .fetch_site = header()["Sec-Fetch-Site"],
          .authorization = header()[http::field::authorization],
          .encrypted = connection->is_encrypted()};
}

void Exchange::set_deadline(Duration patience) {
  deadline_.expires_after(patience);
  deadline_.async_wait([weak = weak_from_this()](const Connection::Error& cancelled) {
    if (const auto late = weak.lock(); late && !cancelled) late->connection->hang_up();
  });
}

void Exchange::respond(Response answer) {
  if (std::error_code absent; !answer.file.empty() && is_regular_file(answer.file, absent))
    file_.open(answer.file, std::ios::binary | std::ios::ate);
  if (!answer.file.empty() && !file_.is_open()) answer = {404, "That file is gone.\n"};
  response_.result(answer.status);
  response_.set(http::field::content_type, answer.type);
  for (const auto& [name, value] : standing_headers) response_.set(name, value);
  for (const auto& [name, value] : answer.headers) response_.set(name, value);
  if (answer.status == 401) response_.set(http::field::www_authenticate, "Bearer");
  if (answer.status == 405) response_.set(http::field::allow, "GET, HEAD");
  response_.keep_alive(false);
  if (file_.is_open()) {
    choose_range();
  } else {
    response_.body() = std::move(answer.body);
  }
  response_.content_length(response_.body().size() + unsent_);
  if (header().method() == http::verb::head) {
    response_.body().clear();
    unsent_ = 0;
  }
  set_deadline(response_patience);
  http::async_write(*connection, response_,
                    [self = shared_from_this()](const Connection::Error& error, std::size_t) {
                      if (!error) self->send_rest();
                    });
}

void Exchange::choose_range() {
  const std::uint64_t size = file_.tellg();
  const auto asked = byte_range(header()[http::field::range], size);
  const auto [start, end] = asked.value_or(std::pair(0, size));
  unsent_ = end - std::min(start, end);
  file_.seekg(std::streamoff(end - unsent_));
  response_.set(http::field::accept_ranges, "bytes");
  if (!asked) return;
  response_.result(unsent_ > 0 ? 206 : 416);
  response_.set(http::field::content_range, unsent_ > 0 ? fmt::format("bytes {}-{}/{}", start, end - 1, size)
                                                        : fmt::format("bytes */{}", size));
}

void Exchange::send_rest() {
  std::string& piece = response_.body();
  piece.resize(std::min(unsent_, file_piece));
  if (piece.empty() || !file_.read(piece.data(), std::ssize(piece))) return;
  unsent_ -= piece.size();
  set_deadline(response_patience);
  boost::asio::async_write(*connection, boost::asio::buffer(piece),
                           [self = shared_from_this()](const Connection::Error& error, std::size_t) {
                             if (!error) self->send_rest();
                           });
}

}  // namespace tarrean
