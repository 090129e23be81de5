#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/embedded_file.h"

namespace tarrean {

/// What we read of a GET request. A header that was not sent is empty.
struct Request {
  /// What follows "name=" in the query, as it was sent.
  std::string parameter(std::string_view name) const;

  std::string path;
  std::string query;
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
  bool encrypted = false;
};

struct Response {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;  // further ones
  std::filesystem::path file;  // if set, the body: read piece by piece, and in part for a Range header
};

/// Pages that a feature adds to the server.
struct Route {
  std::string path;                             // with all that lies under it, if it ends in '/'
  bool is_public = false;                       // served to anyone; otherwise as /api/status is
  std::function<Response(const Request&)> get;  // on the server's thread, which it must not hold up
};

/// The file of that name, with its type. The empty name stands for index.html.
std::optional<Response> embedded_page(std::span<const EmbeddedFile> files, std::string_view name);

}  // namespace tarrean
