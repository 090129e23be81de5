#pragma once

#include <cstdint>
#include <span>

#include "runtime/web/web_settings.h"

namespace tarrean {

/// "[::1]:80" gives "::1" and "80". The host is in lower case.
std::pair<std::string, std::string> split_port(std::string_view text);

enum class Reach : std::uint8_t { not_an_address, loopback, network, everywhere };
/// "localhost" counts as loopback.
Reach reach_of(const std::string& host);

std::string machine_name();

/// "https://[::1]:8484".
std::string url_of(const WebSettings& settings, const std::string& host, int port);

/// The first of a certificate's `names` by which another machine can reach this server. Empty if none.
std::string certified_host(const WebSettings& settings, std::span<const std::string> names);

/// How a visitor's phone reaches the server, with no last slash.
std::string public_url_of(const WebSettings& settings, int port,
                          std::span<const std::string> certified_names);

}  // namespace tarrean
