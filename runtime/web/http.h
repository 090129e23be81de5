#pragma once

#include <string>

namespace tarrean {

/// What we read of a GET request. A header that was not sent is empty.
struct Request {
  std::string path;
  std::string query;
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

}  // namespace tarrean
