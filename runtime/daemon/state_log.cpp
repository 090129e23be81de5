#include "runtime/daemon/state_log.h"

#include <fmt/core.h>

namespace tarrean {
namespace {

std::string signal_news(const Status::Input& input) {
  if (input.simulated) return "a simulated person stands in until a real sensor speaks";
  if (input.health == Status::Health::good) return "receiving";
  if (input.health == Status::Health::lost && input.members) return "its last member has left";
  if (input.health == Status::Health::lost) return "nothing more is coming; its controls glide to rest";
  if (input.health == Status::Health::waiting && input.device && input.device->counts.ignored > 0) {
    return "something else is arriving there; `tarrean monitor` shows what";
  }
  return "";
}

}  // namespace

void StateLog::tell(const Status& status, const std::vector<ConnectionState>& outputs) {
  for (const Status::Input& input : status.inputs) {
    if (input.device) tell("device " + input.name, input.name, input.device->state, status.now);
    tell("signal " + input.name, input.name, signal_news(input), status.now);
  }
  std::map<std::string, int> namesakes;
  for (const ConnectionState& output : outputs) {
    tell(fmt::format("output {} {}", namesakes[output.name]++, output.name), output.name, output.words,
         status.now);
  }
}

void StateLog::tell_reload(const std::string& file, const std::string& refusal, Instant now) {
  if (!reloads_.allows(now)) return;
  say_(refusal.empty() ? file + ": reloaded"
                       : refusal + "\nnot reloaded: the configuration from before plays on");
}

void StateLog::tell(const std::string& subject, const std::string& name, const std::string& words,
                    Instant now) {
  Told& told = told_[subject];
  if (words.empty() || words == told.words || now < told.quiet_until || !told.lines.allows(now)) return;
  told = {words, now + std::chrono::seconds(2), told.lines};
  say_(fmt::format("{}: {}", name, words));
}

}  // namespace tarrean
