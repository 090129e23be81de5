#include <list>

#include "base/platform/files.h"
#include "runtime/web/join/room.h"
#include "runtime/web/server/server.h"
#include "tests/web/show.h"
#include "tools/rigs/loopback_phone.h"

namespace tarrean {
namespace {

std::string code_of(const Show& show) {
  std::string code;
  REQUIRE(eventually([&] { return !(code = text_after("/join/#", show.fetch("/api/status"))).empty(); }));
  return code;
}

TEST_CASE("a room is open to visitors, and its dashboard is not") {
  const ScratchFolder state;
  const std::string token(32, 'a');
  const Show show(
      fmt::format("web.public_url = 'HTTPS://Room.example/'\nweb.token_file = '{}'\n"
                  "input.taps = {{kind = 'onset', join = true}}",
                  state.write("token", token).string()));
  std::string code;
  REQUIRE(eventually([&] {
    return !(code = text_after("https://room.example/join/#", show.fetch("/api/status?token=" + token)))
                .empty();
  }));
  LoopbackPhone phone(show.port, code);
  REQUIRE(phone.is_in);
  CHECK(!LoopbackPhone(show.port, "0123456789ab").is_in);

  const std::string host = "Host: room.example\r\n";
  for (const char* path : {"/join/", "/join/main.js", "/phone/motion.js", "/style.css"}) {
    const std::string page = LoopbackBrowser(show.port, LoopbackBrowser::get(path, host)).body();
    CHECK(page.starts_with("HTTP/1.1 200"));
    CHECK(count_of(code, page) == 0);
  }
  CHECK(show.status_of(LoopbackBrowser::get("/join/../api/status", host)) == 404);
  for (const std::string& query :
       {std::string(), "?token=" + code, "?token=" + phone.pass, "?pass=" + phone.pass}) {
    for (const char* path : {"/api/status", "/api/configuration.toml", "/api/recent.mid", "/metrics"})
      CHECK(show.status_of(LoopbackBrowser::get(path + query, host)) == 401);
    for (const char* path : {"/live", "/listen", "/join/"})
      CHECK(show.status_of(LoopbackBrowser::upgrade(path + query, host)) == 401);
  }

  phone.socket.send(R"({"at":1,"set":"energy","value":1})");
  CHECK(phone.socket.receive() == R"({"name":"phone 1","sensors":["taps"],"heard":false,"level":null})");
  CHECK(
      eventually([&] { return count_of(R"(result="bad"} 1)", show.fetch("/metrics?token=" + token)) == 1; }));
  CHECK(count_of(R"("held":true)", show.fetch("/api/status?token=" + token)) == 0);
}

TEST_CASE("phones are members, each is told only its own level, and they stay through a reload") {
  const std::string hearts = "input.hearts = {kind = 'heart_rate', join = true, combine = 'maximum'}\n";
  const Show show(hearts);
  const std::string code = code_of(show);
  LoopbackPhone calm(show.port, code), lively(show.port, code);
  const Clock clock;
  const auto told = [&](LoopbackPhone& phone, int rate) {
    phone.socket.send(
        fmt::format(R"({{"at":{0},"strap":[[{0},0,{1}]]}})", to_seconds(clock.now()) * 1000, rate));
    return phone.socket.receive().value_or("");
  };
  const auto both_know = [&](std::string_view sensors) {
    std::this_thread::sleep_for(std::chrono::milliseconds(600));  // the news is due again
    const std::string one = told(calm, 61), other = told(lively, 143);
    return one == fmt::format(R"({{"name":"phone 1","sensors":[{}],"heard":true,"level":61}})", sensors) &&
           other.ends_with(R"("level":143})");
  };
  REQUIRE(eventually([&] { return both_know(R"("strap")"); }));
  CHECK(count_of(R"({"name":"phone 2","state":"in","value":143})", show.fetch("/api/status")) == 1);
  CHECK(count_of("\ntarrean_input_members{input=\"hearts\"} 2\n", show.fetch("/metrics")) == 1);
  CHECK(count_of("{input=\"hearts\",signal=\"heart_rate\"} 143\n", show.fetch("/metrics")) == 1);
  CHECK(count_of("joining: only this machine can open the page", show.fetch("/api/status")) == 1);

  show.folder.write("show.toml", "web.listen = 0\ninput.taps = {kind = 'onset', join = true}\n" + hearts);
  CHECK(eventually([&] { return both_know(R"("taps","strap")"); }));
  show.folder.write("show.toml", "web.listen = 0\n");
  CHECK(eventually([&] { return count_of(R"("join_link":null)", show.fetch("/api/status")) == 1; }));
  CHECK(!calm.socket.receive());
  CHECK(count_of(R"({"refused":"closed"})", show.fetch("/join/enter?code=" + code)) == 1);
}

TEST_CASE("a phone's message has a size, and a full room takes nothing from the dashboard") {
  const Show show("input.taps = {kind = 'onset', join = true}");
  const std::string code = code_of(show), message = R"({"at":1})";
  LoopbackPhone wordy(show.port, code);
  wordy.socket.send(message + std::string(PhoneMessage::longest - message.size(), ' '));
  CHECK(wordy.socket.receive());
  wordy.socket.send(message + std::string(PhoneMessage::longest - message.size() + 1, ' '));
  CHECK(!wordy.socket.receive());

  std::list<LoopbackPhone> phones;
  while (phones.size() < 2 * WebServer::most_sockets) REQUIRE(phones.emplace_back(show.port, code).is_in);
  CHECK(show.status_of(LoopbackBrowser::upgrade("/live")) == 101);
  CHECK(show.status_of(LoopbackBrowser::upgrade("/join/readings?pass=" + phones.back().pass)) == 101);
  CHECK(!phones.back().socket.receive());
}

TEST_CASE("a mistake about joining is refused with its cure, and check says what would keep phones out") {
  const ScratchFolder folder;
  const auto check = [&](const std::string& text, int status) {
    return output_of(program({"check", folder.write("show.toml", text)}), status);
  };
  for (const auto& [text, cure] :
       {std::pair{"input.a = {kind = 'accel', join = true}", "add a [web] table"},
        {"web = {}\ninput.a = {join = true}", "kind"},
        {"web = {}\ninput.a = {kind = 'eda', join = true}", "a phone gives accel"},
        {"web = {}\ninput.a = {kind = 'ppg', join = true, osc = 9000}", "one source"},
        {"web = {}\ninput.a = {kind = 'ppg', join = true, record = 'a.csv'}", "is a group"},
        {"web = {}\ninput.a = {kind = 'ppg', join = false}", "where its readings come from"},
        {"web.public_url = 'room.example'", "expected a scheme"},
        {"web.public_url = 'https://room.example/music'", "with no path"}}) {
    const std::string refusal = check(text, 2);
    CAPTURE(refusal);
    CHECK(count_of(cure, refusal) > 0);
  }
  const std::string output = check("web.listen = '0.0.0.0:8484'\ninput.a = {kind = 'ppg', join = true}", 0);
  CHECK(count_of("input a: ppg, from the phones that join, a group by median", output) == 1);
  CHECK(count_of("phones give nothing to a; set web.certificate", output) == 1);
}

}  // namespace
}  // namespace tarrean
