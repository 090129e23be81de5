// What users of release 0.1.0 have on their disks. Its models and corpora are in tests/model/migration.cpp.

#include <doctest/doctest.h>

#include "runtime/daemon/config.h"
#include "runtime/daemon/held_controls.h"
#include "sensors/recording/read_recording.h"
#include "tests/daemon/rig.h"

namespace tarrean {
namespace {

std::filesystem::path of_release(const char* name) {
  return std::filesystem::path("tests/daemon/release_0_1_0") / name;
}

TEST_CASE("every configuration that 0.1.0 shipped is valid") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(of_release("configs")))
    count += int(count_of("is valid", output_of(program({"check", file.path()}))));
  CHECK(count == 12);
}

TEST_CASE("the state that 0.1.0 saved holds the same controls") {
  const ScratchFolder folder;
  copy_file(of_release("held.state"), folder / "held.state");
  const HeldControls saved(folder / "held.state");
  CHECK(saved.trouble().empty());
  Conductor conductor(read_config(of_release("configs/demo.toml")));
  saved.restore(conductor);
  std::map<std::string, ControlValue> held;
  const Status status = conductor.status({}, {});
  for (const ControlState& control : status.controls) {
    if (control.overridden) held[target_name(control.target)] = *control.overridden;
  }
  CHECK(held ==
        std::map<std::string, ControlValue>{
            {"volume", 0.25}, {"key", "F# minor"}, {"metre", "6/8"}, {"style", "band"}, {"cc.74", 90.0}});
}

TEST_CASE("the recordings and the take that 0.1.0 wrote open whole") {
  const std::vector<Sample> strap = read_recording(of_release("strap.csv"), Kind::heart_rate);
  REQUIRE(strap.size() == 4);
  CHECK(strap[1].values[0] == 72.5);
  CHECK(to_seconds(strap[3].time - strap[0].time) == doctest::Approx(0.982462227).epsilon(1e-8));

  const std::vector<Sample> walk = read_recording(of_release("walk.csv"), Kind::accel);
  REQUIRE(walk.size() == 4);
  CHECK(walk[3].values[1] == -1.25);
  CHECK(walk[3].values[2] == double(9.6F));

  CHECK(count_of("\n", output_of(program({"notes", of_release("take.mid")}))) == 1 + 52);
}

}  // namespace
}  // namespace tarrean
