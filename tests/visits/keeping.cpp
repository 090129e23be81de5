#include "runtime/outputs/visits/visit_store.h"
#include "tests/operate/installation_rig.h"

namespace tarrean {
namespace {

/// A folder of visits that are kept for a day, on a machine whose clocks and power the test controls.
struct Machine {
  Machine() { start(); }

  void start() {
    store.reset();
    now.steady = {};
    store.emplace(settings, now);
  }
  void run(Duration length) {
    for (Duration passed{}; passed < length; passed += 30min) {
      now = {now.steady + 30min, now.date + 1800};
      store->sweep(now);
    }
  }
  std::string visit(std::size_t bytes = 10) {
    const std::string id = store->begin_page("2027-01-15 08:00");
    write_file(store->folder_of(id) / VisitStore::sound_file, std::string(bytes, 'x'));
    store->note_page(id, 60, 100, true);
    store->save();
    return id;
  }
  bool keeps(const std::string& id) const {
    CHECK(store->find(id).has_value() == exists(store->folder_of(id)));
    return store->find(id).has_value();
  }

  static constexpr double day = 86'400;
  ScratchFolder folder;
  VisitSettings settings{.folder = folder / "visits"};
  ClockReading now{.date = 1.8e9};
  std::optional<VisitStore> store;
};

TEST_CASE("a visit is deleted after keep, whatever the power and the date do") {
  Machine machine;
  const std::string id = machine.visit();
  machine.run(12h);
  SUBCASE("running") { machine.run(11h); }
  SUBCASE("switched off") {
    machine.now.date += 11 * 3600;
    machine.start();
  }
  SUBCASE("the date is set forward") {
    machine.now.date += 10 * 3600;
    machine.run(1h);
  }
  SUBCASE("the date is set back, and then it is switched off") {
    machine.now.date -= 300 * Machine::day;
    machine.run(1h);
    machine.now.date += 10 * 3600;
    machine.start();
  }
  SUBCASE("it starts in 1970 each hour") {
    for (int hour = 0; hour < 11; ++hour) {
      machine.now.date = 0;
      machine.start();
      machine.run(1h);
    }
  }
  SUBCASE("it starts in 1970, and then learns the date") {
    const double date = std::exchange(machine.now.date, 0);
    machine.start();
    machine.run(1h);
    machine.now.date = date + 10 * 3600;
    machine.run(1h);
  }
  SUBCASE("its clock's file is lost") {
    machine.folder.write("visits/clock.toml", "\xff");
    machine.now.date += 11 * 3600;
    machine.start();
  }
  CHECK(machine.keeps(id));
  machine.run(1h);
  CHECK_FALSE(machine.keeps(id));
}

TEST_CASE("what expired while the daemon was off is gone before it serves, and the counts stay") {
  Machine machine;
  machine.store->count("2027-01-15", 1, 60, 60);
  machine.store->count("2027-01-15", 1, 30, 30);
  const std::string finished = machine.visit(), cut_off = machine.store->begin_page("2027-01-15 09:00");
  machine.store->note_page(cut_off, 5, 5, false);
  machine.start();
  CHECK(machine.store->find(cut_off).value_or(VisitPage()).finished);
  machine.now.date += 2 * Machine::day;
  machine.start();
  CHECK_FALSE(machine.keeps(finished));
  CHECK_FALSE(machine.keeps(cut_off));
  CHECK(visit_days_csv(machine.store->days()) ==
        "date,visits,total_seconds,mean_seconds,longest_seconds\n2027-01-15,2,90,45,60\n");
}

TEST_CASE("past their limit of size or number the oldest pages go, and that is told") {
  Machine machine;
  SUBCASE("size") { machine.settings.most_bytes = 2500; }
  SUBCASE("number") { machine.settings.most_pages = 2; }
  machine.start();
  std::vector<std::string> ids;
  for (int count = 0; count < 3; ++count) {
    CHECK(machine.store->trouble().empty());
    ids.push_back(machine.visit(1000));
    machine.run(1h);
  }
  CHECK(std::array{machine.keeps(ids[0]), machine.keeps(ids[1]), machine.keeps(ids[2])} ==
        std::array{false, true, true});
  CHECK(has(machine.store->trouble(), "raise visits.limit"));
}

TEST_CASE("the counts of 10,000 days are kept") {
  Machine machine;
  for (std::size_t day = 0; day <= most_visit_days; ++day)
    machine.store->count(fmt::format("{:05}-01-01", day), 1000, 86'400, 3600);
  machine.store->save();
  machine.start();
  CHECK(machine.store->days().size() == most_visit_days);
  CHECK_FALSE(machine.store->days().contains("00000-01-01"));
}

TEST_CASE("only our own pages are deleted, and a damaged or newer file of counts is left alone") {
  Machine machine;
  CHECK((status(machine.settings.folder).permissions() & std::filesystem::perms::others_all) ==
        std::filesystem::perms::none);
  CHECK_THROWS_WITH(VisitStore(machine.settings, machine.now), doctest::Contains("writing it already"));
  const std::string damaged = machine.visit();
  write_file(machine.store->folder_of(damaged) / "visit.toml", "");
  const auto others = machine.settings.folder / "visit-of-the-mayor";
  create_directory(others);
  for (const std::string counts : {"format = 2\n", "format = 1\ndays = 3 3\n"}) {
    const auto file = machine.folder.write("visits/days.toml", counts);
    machine.start();
    CHECK_FALSE(machine.keeps(damaged));
    machine.store->count("2027-01-15", 1, 60, 60);
    machine.visit();
    machine.run(25h);
    CHECK(read_file(file, 100) == counts);
    CHECK(has(machine.store->trouble(), "days.toml"));
    CHECK(exists(others));
  }
}

}  // namespace
}  // namespace tarrean
