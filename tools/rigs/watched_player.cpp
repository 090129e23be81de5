#include "tools/rigs/watched_player.h"

#include <fmt/core.h>

#include <cmath>

#include "tools/rigs/loopback_browser.h"

namespace tarrean {
namespace {

std::vector<std::string> line_to_run(const std::vector<std::string>& changes, const std::string& program,
                                     const std::string& file) {
  std::vector<std::string> line{program, "run", file, "--set", "music.seed=1", "--set", "web.listen=0"};
  for (const std::string& change : changes) line.insert(line.end(), {"--set", change});
  return line;
}

}  // namespace

int await_dashboard_port(ChildProcess& player) {
  constexpr std::string_view address = "://127.0.0.1:";
  if (!player.await(address)) throw std::runtime_error("the player did not start: " + player.output());
  return std::stoi(player.output().substr(player.output().find(address) + address.size()));
}

WatchedPlayer::WatchedPlayer(const std::vector<std::string>& changes, const std::string& program,
                             const std::string& file)
    : process_(line_to_run(changes, program, file)) {}

std::string WatchedPlayer::fetch(std::string_view target) const {
  return LoopbackBrowser(web_port_, LoopbackBrowser::get(target)).body();
}

double WatchedPlayer::metric(std::string_view name) const {
  const std::string text = fetch("/metrics"), start = fmt::format("\ntarrean_{} ", name);
  const std::size_t at = text.find(start);
  return at == std::string::npos ? NAN : std::stod(text.substr(at + start.size()));
}

}  // namespace tarrean
