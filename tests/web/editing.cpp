#include "base/platform/files.h"
#include "runtime/daemon/config.h"
#include "runtime/web/editing/draft_file.h"
#include "runtime/web/editing/editor.h"
#include "tests/web/show.h"

namespace tarrean {
namespace {

constexpr const char* walker = "input.walk = {kind = 'accel', simulate = true}\n";
constexpr const char* to_mood = R"("connect", "from": "walk.motion", "to": "mood", "in": [0, 5])";

/// A show, and a page that edits it.
struct EditedShow : Show {
  explicit EditedShow(const std::string& more, const std::string& change = "music.seed=1")
      : Show(more, change) {
    page.head();
  }

  /// `edit` is the verb and the other members. Gives the refusal.
  std::string ask(const std::string& edit) {
    page.send(R"({"id": "1", "edit": )" + edit + "}");
    for (;;) {
      const std::string message = page.receive().value();
      constexpr std::string_view head = R"({"type":"answer","id":"1","refusal":")";
      if (message.starts_with(head)) return message.substr(head.size(), message.size() - head.size() - 2);
    }
  }
  bool drafts(const std::string& text) const {
    return eventually([&] { return fetch("/api/configuration.toml").ends_with("\r\n\r\n" + text); });
  }
  std::string stored(const std::string& name = "show.toml") const {
    return read_file(folder / name, 1 << 20);
  }

  LoopbackBrowser page{port, LoopbackBrowser::upgrade("/live")};
  const std::string original = stored();
};

TEST_CASE("an edit can name no file, and one that is refused changes nothing") {
  EditedShow show(std::string(walker) + "map = {from = 'walk.motion', to = 'mood', in = [0, 5]}\n",
                  "map.smooth=1");
  copy_file(std::filesystem::path("model/styles/shipped.safetensors"), show.folder / "own.safetensors");
  for (const char* wrong :
       {R"("connect", "from": "walk.motion", "to": "style", "names": ["piano", "own.safetensors"])",
        R"("connect", "from": "walk.motion", "to": "lead.instrument", "names": ["show.toml"])",
        R"("connect", "from": "walk.motion\"\n[state]\nfile = \"x", "to": "mood")",
        R"("connect", "from": "walk.motion", "to": "beat")",
        R"("adopt", "from": "osc 0.0.0.0:9000", "name": "/hr")",
        R"("shape", "index": 0, "from": "walk.motion", "to": "mood", "out": [0, 7])",
        R"("shape", "index": 0, "from": "walk.motion", "to": "mood", "smooth": 5)",
        R"("disconnect", "index": 0, "from": "walk.motion", "to": "energy")",
        R"("disconnect", "index": 9, "from": "walk.motion", "to": "mood")",
        R"("add_voice", "from": "walk.motion")", R"("keep", "name": "dusk")",
        R"("remove_input", "name": "x")", R"("replay", "name": "walk")", R"("undo")", R"("redo")"}) {
    CAPTURE(std::string(wrong));
    CHECK(show.ask(wrong) != "");
  }
  for (const char* wrong : {R"({"edit": 1})", R"({"edit": "x"})", R"({"edit": "shape", "in": [1]})",
                            R"({"edit": "shape", "index": -1})"}) {
    show.page.send(wrong);
    CHECK(comes(show.page, R"("type":"error")"));
  }
  CHECK(show.drafts(show.original));
  CHECK(show.status_of(LoopbackBrowser::get("/api/configuration.toml",
                                            "Host: localhost\r\nOrigin: http://localhost:2\r\n")) == 403);

  EditedShow locked(walker, "web.edit=false");
  CHECK(locked.ask(to_mood) == "editing is switched off by web.edit");
  CHECK(locked.status_of(LoopbackBrowser::get("/api/configuration.toml")) == 404);
}

TEST_CASE("a file that was changed elsewhere is never overwritten, and no edit is lost") {
  EditedShow show(walker);
  const std::string added = "\n[[map]]\nfrom = \"walk.motion\"\nto = \"mood\"\nin = [0, 5]\n";
  REQUIRE(show.ask(to_mood) == "");
  show.daemon.signal(SIGHUP);
  REQUIRE(show.daemon.await("reloaded"));
  CHECK(show.drafts(show.original + added));

  show.folder.write("show.toml", show.original + "half a line");
  CHECK(count_of("changed elsewhere", show.ask(R"("save")")) == 1);
  CHECK(show.stored() == show.original + "half a line");

  const std::string theirs = show.original + "music.tempo = 70\n";
  show.folder.write("show.toml", theirs);
  CHECK(show.drafts(theirs));
  CHECK(show.fetch("/api/set-aside.toml").ends_with(show.original + added));
  CHECK(show.ask(R"("undo")") != "");

  permissions(show.folder / "show.toml", std::filesystem::perms(0600));
  REQUIRE(show.ask(to_mood) == "");
  for (int presses = 0; presses < 2; ++presses) CHECK(show.ask(R"("save")") == "");
  CHECK(show.stored() == theirs + added);
  CHECK(show.stored("show.toml.before-save") == theirs);
  CHECK(int(status(show.folder / "show.toml.before-save").permissions()) == 0600);
  CHECK(show.ask(R"("undo")") == "");
  CHECK(show.drafts(theirs));
}

TEST_CASE("a map that is edited hears a knob that rests") {
  const Config before = read_config({}, {"input.knob={kind='value', osc=9000, address='/knob'}"}),
               after = read_config({}, {"input.knob={kind='value', osc=9000, address='/knob'}",
                                        "map={from='knob.value', to='mood', in=[0, 4]}"});
  Conductor conductor(before);
  conductor.hear(0, {Instant(), {1}}, Instant());
  conductor.take_over(Conductor(after), std::chrono::seconds(1));
  conductor.update(std::chrono::seconds(1), {});
  CHECK(conductor.steering().mood == 0.25);
}

TEST_CASE("the oldest of many edits can no longer be undone") {
  EditedShow show(walker);
  REQUIRE(show.ask(to_mood) == "");
  for (std::size_t count = 0; count < Editor::most_undos; ++count)
    REQUIRE(show.ask(fmt::format(R"("shape", "from": "walk.motion", "to": "mood", "smooth": {})", count)) ==
            "");
  std::size_t undone = 0;
  while (show.ask(R"("undo")").empty()) ++undone;
  CHECK(undone == Editor::most_undos);
}

TEST_CASE("past 64 waiting edits the next is refused") {
  Editor editor({}, "");
  for (int count = 0; count < 64; ++count) editor.ask({.verb = Edit::Verb::undo});
  CHECK(editor.take_answers().empty());
  editor.ask({.verb = Edit::Verb::undo, .id = "last"});
  const std::vector<Editor::Answer> answers = editor.take_answers();
  REQUIRE(answers.size() == 1);
  CHECK(answers[0].id == "last");
  CHECK(answers[0].refusal == "too many edits are waiting");
}

TEST_CASE("a rehearsal's recordings end at their limits") {
  PerformanceSettings settings;
  Rehearsal rehearsal;
  while (settings.inputs.size() < Rehearsal::most_inputs)
    rehearsal.record(
        settings.inputs.emplace_back(InputSettings{.name = std::to_string(settings.inputs.size())}), {});
  CHECK_THROWS_AS(rehearsal.record({.name = "another"}, {}), UserError);
  for (std::size_t count = 0; count <= Rehearsal::most_samples; ++count)
    rehearsal.hear("0", {Instant(count)});
  rehearsal.hear("1", {});
  rehearsal.poll(settings, {});
  CHECK(rehearsal.recordings().at("0").samples->size() == Rehearsal::most_samples);
  CHECK(!rehearsal.recordings().at("1").samples);
  rehearsal.poll(settings, Rehearsal::longest);
  CHECK(rehearsal.recordings().size() == 2);
}

TEST_CASE("a download leaves the broker's password out") {
  CHECK(count_of("sesame", without_password("mqtt = {password = 'sesame'}")) == 0);
  CHECK(count_of("sesame", without_password("[mqtt]\n'password' = '''\nsesame'''")) == 0);
}

}  // namespace
}  // namespace tarrean
