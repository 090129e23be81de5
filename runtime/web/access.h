#pragma once

#include <optional>

#include "runtime/web/server/http.h"
#include "runtime/web/web_settings.h"

namespace tarrean {

/// Decides who may see and steer the performance.
class Access {
 public:
  /// Where others can reach the dashboard, reads the token, or makes it. Throws UserError.
  explicit Access(const WebSettings& settings);

  /// For the page's own files, which hold no secret. Empty: granted.
  std::optional<Response> refuse_page(const Request& request) const;
  /// For all else.
  std::optional<Response> refuse_data(const Request& request) const;

  /// Whether it came in plain HTTP, for a name other than this machine's loopback, though TLS is on.
  bool wants_encrypted(const Request& request) const;

  /// What to type into a browser. The token is in it only if `with_token`; otherwise it says where that is.
  std::string address(int port, bool with_token, std::span<const std::string> certified_names = {}) const;

 private:
  bool knows_host(const Request& request) const;

  WebSettings settings_;
  std::string token_;  // empty: none is needed
};

}  // namespace tarrean
