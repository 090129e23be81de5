#include "runtime/web/server/http.h"

#include <fmt/core.h>

#include <algorithm>

namespace tarrean {

std::string Request::parameter(std::string_view name) const {
  const std::size_t at = ("&" + query).find(fmt::format("&{}=", name));
  if (at == std::string::npos) return "";
  const std::size_t start = at + name.size() + 1;
  return query.substr(start, query.find('&', start) - start);
}

std::optional<Response> embedded_page(std::span<const EmbeddedFile> files, std::string_view name) {
  constexpr std::pair<std::string_view, const char*> types[] = {{".html", "text/html; charset=utf-8"},
                                                                {".css", "text/css; charset=utf-8"},
                                                                {".js", "text/javascript; charset=utf-8"},
                                                                {".svg", "image/svg+xml"}};
  const auto file = std::ranges::find(files, name.empty() ? "index.html" : name, &EmbeddedFile::name);
  if (file == files.end()) return std::nullopt;
  for (const auto& [ending, type] : types) {
    if (file->name.ends_with(ending)) return Response{200, std::string(file->bytes), type};
  }
  return std::nullopt;
}

}  // namespace tarrean
