#include "runtime/web/web_settings.h"

#include <cmath>

#include "base/text.h"
#include "runtime/web/addresses.h"
#include "runtime/web/server/certificate.h"

namespace tarrean {
namespace {

std::string parse_public_url(std::string_view text) {
  std::string url = lower_case(trimmed(text));
  if (url.ends_with('/')) url.pop_back();
  const std::size_t start = url.starts_with("https://") ? 8 : url.starts_with("http://") ? 7 : url.size();
  if (start == url.size() || url.size() > 270 ||
      url.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]", start) != url.npos)
    throw UserError(
        "expected a scheme, a host and perhaps a port, with no path: \"https://music.example.org:8484\"");
  return url;
}

CertificateFiles read_certificate(const Entry& table) {
  const Entry certificate = table.need("certificate", "\"fullchain.pem\"");
  CertificateFiles files{certificate.path(), table.need("key", "\"privkey.pem\"").path()};
  certificate.parsed([&](const std::string&) { return Certificate(files); });
  return files;
}

}  // namespace

Endpoint parse_endpoint(std::string_view text) {
  auto [host, digits] = split_port(trimmed(text));
  if (digits.empty() && parse_number(host)) std::swap(host, digits);
  if (host.empty() || host == "localhost") host = Endpoint().host;
  const double port = digits.empty() ? Endpoint().port : parse_number(digits).value_or(-1);
  if (reach_of(host) == Reach::not_an_address || !(port >= 0 && port <= 65535) || port != std::floor(port)) {
    throw UserError(
        "expected a numeric address and a port: \"127.0.0.1:8484\" for this machine alone, or "
        "\"0.0.0.0:8484\" for the network");
  }
  return {host, int(port)};
}

WebSettings read_web(const Entry& table) {
  table.allow_only({"listen", "hosts", "token_file", "edit", "public_url", "certificate", "key"});
  WebSettings web;
  if (const auto listen = table.find("listen")) web.listen = listen->parsed(parse_endpoint);
  if (const auto hosts = table.find("hosts")) {
    for (const Entry& host : hosts->items()) web.hosts.push_back(host.text());
  }
  if (const auto file = table.find("token_file")) web.token_file = file->path();
  if (const auto edit = table.find("edit")) web.edit = edit->flag();
  if (table.find("certificate") || table.find("key")) web.certificate = read_certificate(table);
  if (const auto url = table.find("public_url")) {
    web.public_url = url->parsed(parse_public_url);
    if (web.certificate && !web.public_url.starts_with("https"))
      throw url->error("with a certificate, begin it with https://");
  }
  return web;
}

}  // namespace tarrean
