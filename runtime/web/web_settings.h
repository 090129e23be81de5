#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/toml_entry.h"
#include "runtime/web/server/endpoint.h"

namespace tarrean {

/// "8484", "0.0.0.0:8484", "[::1]:8484". Throws UserError.
Endpoint parse_endpoint(std::string_view text);

/// The [web] table.
struct WebSettings {
  Endpoint listen;
  std::vector<std::string> hosts;    // further names under which the dashboard is reached
  bool edit = true;                  // the page may change the configuration
  std::filesystem::path token_file;  // empty: in the user's state folder
  std::string public_url;  // "https://host:port", as visitors reach it; empty: worked out from the rest
  std::optional<CertificateFiles> certificate;
};

/// Reads the certificate and key too, to refuse a bad pair. Throws UserError.
WebSettings read_web(const Entry& table);

}  // namespace tarrean
