#include "runtime/web/addresses.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tarrean {
namespace {

/// Of the first cable or Wi-Fi that is up, as phones cannot look up a machine's bare name. Empty if none is.
std::string local_network_address() {
  constexpr unsigned wanted = IFF_RUNNING | IFF_BROADCAST;
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return "";
  std::array<char, INET_ADDRSTRLEN> text{};
  for (const ifaddrs* each = first; each && !text[0]; each = each->ifa_next) {
    if (!each->ifa_addr || each->ifa_addr->sa_family != AF_INET || (each->ifa_flags & wanted) != wanted)
      continue;
    inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(each->ifa_addr)->sin_addr, text.data(),
              text.size());
  }
  freeifaddrs(first);
  return text.data();
}

}  // namespace

std::pair<std::string, std::string> split_port(std::string_view text) {
  const std::size_t colon = text.ends_with(']') ? text.npos : text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {lower_case(host), std::string(colon == text.npos ? "" : text.substr(colon + 1))};
}

Reach reach_of(const std::string& host) {
  if (host == "localhost") return Reach::loopback;
  if (in_addr v4; inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    if (v4.s_addr == INADDR_ANY) return Reach::everywhere;
    return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET ? Reach::loopback : Reach::network;
  }
  if (in6_addr v6; inet_pton(AF_INET6, host.c_str(), &v6) == 1) {
    if (IN6_IS_ADDR_UNSPECIFIED(&v6)) return Reach::everywhere;
    return IN6_IS_ADDR_LOOPBACK(&v6) ? Reach::loopback : Reach::network;
  }
  return Reach::not_an_address;
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return lower_case(name.data());
}

std::string url_of(const WebSettings& settings, const std::string& host, int port) {
  return fmt::format("{}://{}:{}", settings.certificate ? "https" : "http",
                     host.find(':') == host.npos ? host : "[" + host + "]", port);
}

std::string certified_host(const WebSettings& settings, std::span<const std::string> names) {
  const auto is_local = [](const std::string& host) { return reach_of(host) == Reach::loopback; };
  const auto found = std::ranges::find_if_not(names, is_local);
  return is_local(settings.listen.host) || found == names.end() ? "" : *found;
}

std::string public_url_of(const WebSettings& settings, int port,
                          std::span<const std::string> certified_names) {
  if (!settings.public_url.empty()) return settings.public_url;
  std::string host = certified_host(settings, certified_names);
  if (host.empty())
    host =
        reach_of(settings.listen.host) == Reach::everywhere ? local_network_address() : settings.listen.host;
  return url_of(settings, host.empty() ? machine_name() : host, port);
}

}  // namespace tarrean
