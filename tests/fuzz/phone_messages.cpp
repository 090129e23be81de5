#include <cstdlib>
#include <sstream>
#include <utility>

#include "runtime/core/conductor.h"
#include "runtime/daemon/config.h"
#include "runtime/web/join/join_routes.h"

/// Each line is a message of one phone, and also a query. Whatever they hold, that phone's times never go
/// back nor lie ahead, the detectors can take its samples, and no query is let in.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tarrean;
  static const Config config =
      read_config({}, {"web.listen=0", "input.a={kind='accel', join=true}",
                       "input.b={kind='onset', join=true}", "input.c={kind='ppg', join=true}",
                       "input.d={kind='rr', join=true}", "input.e={kind='heart_rate', join=true}"});
  Instant now{};
  Conductor conductor(config);
  const auto room = std::make_shared<Room>([&] { return now; }, [] {});
  room->configure(config.inputs);
  const auto line = std::get<Room::Line>(room->connect(std::get<std::string>(room->enter(room->code(), ""))));
  std::vector<Instant> latest(config.inputs.size());
  std::istringstream lines(std::string(reinterpret_cast<const char*>(data), size));
  for (std::string text; std::getline(lines, text);) {
    now += std::chrono::milliseconds(10 * text.size() % 2000);
    if (std::holds_alternative<Conversation>(join_socket(room, {.query = text}))) std::abort();
    room->hear(line, text);
    room->deliver([&](std::size_t input, const Sample& sample) {
      if (sample.time > now || sample.time < std::exchange(latest[input], sample.time)) std::abort();
      conductor.hear(input, sample, now);
    });
    conductor.update(now, {});
    room->show(conductor.status(now, {}).inputs);
  }
  return 0;
}
