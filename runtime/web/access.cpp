#include "runtime/web/access.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/platform/files.h"
#include "base/platform/secret.h"
#include "base/platform/state_folder.h"
#include "base/text.h"
#include "base/user_error.h"
#include "runtime/web/addresses.h"

namespace tarrean {
namespace {

constexpr std::size_t shortest_token = 16;

std::filesystem::path usual_token_file() {
  const auto folder = state_folder();
  if (!folder)
    throw UserError("there is no home folder to keep the dashboard's token in: set web.token_file");
  return *folder / "token";
}

void make_token(const std::filesystem::path& path) {
  std::error_code reported_on_opening;
  create_directories(path.parent_path(), reported_on_opening);
  const std::string line = fresh_secret() + "\n";
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool written =
      file >= 0 && write(file, line.data(), line.size()) == std::ssize(line) && fsync(file) == 0;
  const int code = errno;
  if (file >= 0) close(file);
  if (written || code == EEXIST) return;
  if (file >= 0) unlink(path.c_str());
  throw UserError("{}: cannot write the dashboard's token: {}; name another place in web.token_file",
                  path.string(), std::strerror(code));
}

std::string read_token(const std::filesystem::path& path) {
  if (std::error_code reported_on_making; !exists(path, reported_on_making)) make_token(path);
  std::string token(trimmed(read_file(path, 1024)));
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '-' || letter == '_';
  };
  if (token.size() < shortest_token || !std::ranges::all_of(token, fits)) {
    throw UserError("{}: a token is {} or more letters, digits, - and _; delete the file to have one made",
                    path.string(), shortest_token);
  }
  return token;
}

}  // namespace

Access::Access(const WebSettings& settings) : settings_(settings) {
  if (const std::string& url = settings.public_url; !url.empty())
    settings_.hosts.push_back(url.substr(url.rfind('/') + 1));
  // Another name means a proxy, which brings strangers to a loopback port.
  if (reach_of(settings.listen.host) == Reach::loopback && settings_.hosts.empty()) return;
  if (settings_.token_file.empty()) settings_.token_file = usual_token_file();
  token_ = read_token(settings_.token_file);
  for (std::string& host : settings_.hosts) host = split_port(host).first;
  settings_.hosts.insert(settings_.hosts.end(), {machine_name(), machine_name() + ".local"});
}

/// A stranger's name that was made to point at this machine must not get a page of its own here. Over TLS
/// it cannot, as the browser has checked the name against the certificate.
bool Access::knows_host(const Request& request) const {
  const std::string host = split_port(request.host).first;
  if (reach_of(host) == Reach::loopback) return true;
  return !token_.empty() && (request.encrypted || reach_of(host) != Reach::not_an_address ||
                             std::ranges::count(settings_.hosts, host) > 0);
}

bool Access::wants_encrypted(const Request& request) const {
  return settings_.certificate && !request.encrypted &&
         reach_of(split_port(request.host).first) != Reach::loopback;
}

std::optional<Response> Access::refuse_page(const Request& request) const {
  if (knows_host(request)) return std::nullopt;
  return Response{403, "The dashboard is not known by this name: add it to \"hosts\" under [web].\n"};
}

std::optional<Response> Access::refuse_data(const Request& request) const {
  if (auto refusal = refuse_page(request)) return refusal;
  const std::string origin = lower_case(request.origin), host = lower_case(request.host);
  const bool own_origin = origin.empty() || origin == "http://" + host || origin == "https://" + host;
  if (!own_origin || request.fetch_site == "cross-site" || request.fetch_site == "same-site") {
    return Response{403, "Only the dashboard's own page may ask for this.\n"};
  }
  if (token_.empty() || same_secret(request.authorization, "Bearer " + token_) ||
      same_secret(request.query, "token=" + token_)) {
    return std::nullopt;
  }
  return Response{401, "This needs the token: send \"Authorization: Bearer TOKEN\", or add ?token=TOKEN.\n"};
}

std::string Access::address(int port, bool with_token, std::span<const std::string> certified_names) const {
  std::string host = certified_host(settings_, certified_names);
  if (host.empty())
    host = reach_of(settings_.listen.host) == Reach::everywhere ? machine_name() : settings_.listen.host;
  const std::string address = url_of(settings_, host, port) + "/";
  if (token_.empty()) return address;
  return with_token ? address + "#token=" + token_
                    : fmt::format("{} (its token is in {})", address, settings_.token_file.string());
}

}  // namespace tarrean
