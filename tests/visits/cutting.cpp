#include "tests/operate/installation_rig.h"

namespace tarrean {
namespace {

/// The visits of a room whose door sensor gives `rows`, as "began-ended" in seconds, with + for the same
/// stay.
std::string visits_of(const std::string& rows, const std::string& tables, bool closed = false) {
  const ScratchFolder folder;
  folder.write("door.csv", "t,value\n" + rows);
  Conductor conductor(read_config(folder.write("show.toml", R"(
      input.door = {kind = "value", file = "door.csv", hold = "forever"}
      presence = {from = "door.value", empty_after = "10s", empty = "rest"}
      scene.rest = {energy = 0}
      )" + tables)));
  if (closed) conductor.set_local_time(std::chrono::local_seconds(3h));
  for (Instant now{}; now < 100s; now += 50ms) conductor.update(now, {});
  std::string text;
  for (const Visit& visit : conductor.visits()) {
    text += fmt::format("{}{:.0f}-{:.0f} ", visit.continues ? "+" : "", to_seconds(visit.began),
                        to_seconds(visit.seen));
  }
  return text;
}

TEST_CASE("a visit lasts from the first sign of life to the last, and a phantom is none") {
  const std::string rows = "0,0\n5,1\n20,0\n26,1\n30,0\n50,1\n50.5,0\n70,1\n80,0\n";
  CHECK(visits_of(rows, "[visits]") == "6-30 71-80 ");
  CHECK(visits_of(rows, "visits.gap = '3s'") == "6-20 27-30 71-80 ");
  CHECK(visits_of(rows, "").empty());
  CHECK(visits_of(rows, "hours.open = '10:00-18:00'\n[visits]", true).empty());
}

TEST_CASE("a stay past the longest visit goes on in another") {
  CHECK(visits_of("0,0\n5,1\n50,0\n80,1\n85,0\n", "visits.longest = '20s'") == "6-26 +26-46 +46-50 81-85 ");
  CHECK(visits_of("0,0\n5,1\n22,0\n28,1\n33,0\n", "visits.longest = '20s'") == "6-22 +29-33 ");
}

TEST_CASE("the limits of [visits]") {
  const std::string room =
      "input.door = {kind = 'value', osc = 9000, address = '/door'}\nscene.rest.energy = 0\npresence = {from "
      "= 'door.value', "
      "empty = 'rest'}\n";
  CHECK(refusal_of(room + "visits = {keep = '366d', longest = '1h', show = '10m', limit = '100MB'}") ==
        "accepted");
  CHECK(has(refusal_of("[visits]"), "add a [presence] table"));
  CHECK(has(refusal_of(room + "visits.kep = '1d'"), "did you mean \"keep\""));
  CHECK(has(refusal_of(room + "visits.limit = '10MB'"), "need 14.4 MB"));
  for (const std::string key :
       {"keep = '367d'", "keep = 0", "longest = '61m'", "show = '11m'", "folder = ''"})
    CHECK(has(refusal_of(room + "visits." + key), "visits." + key.substr(0, key.find(' '))));
  CHECK(has(refusal_of(room + "visits.title = '" + std::string(201, 'a') + "'"), "past the limit"));
}

}  // namespace
}  // namespace tarrean
