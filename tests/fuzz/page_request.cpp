#include "runtime/core/conductor.h"
#include "runtime/daemon/config.h"
#include "runtime/web/requests.h"

namespace {

constexpr const char* show = R"(
[input.strap]  # a comment
kind = "heart_rate"
simulate = true
[input.feet]
kind = "accel"
simulate = true
[voice.steps]
from = "feet.step"
[[map]]
from = "strap.heart_rate"
to = "energy"
in = [60, 160]
[scene.dusk]
energy = 0.1
map = [{from = "feet.cadence", to = "steps.level", in = [0, 180]}]
[workout.run]
phases = {length = 60, cadence = 150}
)";

}  // namespace

/// A command that has been validated is obeyed without a throw. An edit is refused, or it leaves valid TOML
/// in which the inputs name nothing new.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tarrean;
  static const Config config = read_config_text(show, "show.toml", {});
  Conductor conductor(config);
  obey(command_to_set({parse_target("mood"), 0.2}), conductor, {});
  conductor.update({}, {});
  std::optional<Command> command;
  std::string text = show;
  try {
    const PageRequest request = parse_request({reinterpret_cast<const char*>(data), size}, config);
    const auto* edit = std::get_if<Edit>(&request.what);
    if (!edit) command = std::get<Command>(request.what);
    if (edit && edit->verb < Edit::Verb::undo)
      text = edited(show, *edit, {config, conductor.status({}, {})}).text;
  } catch (const UserError&) {
    return 0;
  }
  if (command) obey(*command, conductor, {});
  conductor.update({}, {});
  const Entry root = Entry::parse(text, "show.toml");
  root.allow_only({"music", "part", "input", "voice", "map", "scene", "workout"});
  for (const Entry& input : root.need("input", "{}").members()) input.allow_only({"kind", "simulate"});
  try {
    Conductor(read_config_text(text, "show.toml", {})).update({}, {});
  } catch (const UserError&) {
  }
  return 0;
}
