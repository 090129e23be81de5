#include <list>

#include "base/user_error.h"
#include "runtime/core/simulation.h"
#include "runtime/daemon/config.h"
#include "runtime/web/access.h"
#include "runtime/web/recent_music.h"
#include "runtime/web/server/server.h"
#include "tests/web/show.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;
using Browser = LoopbackBrowser;

TEST_CASE("only the dashboard's own page, under its own name, is served") {
  const Show show;
  for (const auto& [headers, status] :
       {std::pair{"Host: localhost:1\r\nOrigin: http://localhost:1\r\n", 200},
        {"Host: [::1]:1\r\n", 200},
        {"", 403},
        {"Host: other.example\r\n", 403},
        {"Host: 127.0.0.1.example\r\nOrigin: http://127.0.0.1.example\r\n", 403},
        {"Host: localhost:1\r\nOrigin: http://localhost:2\r\n", 403},
        {"Host: localhost\r\nOrigin: null\r\n", 403},
        {"Host: localhost\r\nSec-Fetch-Site: cross-site\r\n", 403}}) {
    const std::string sent = headers;
    CAPTURE(sent);
    for (const char* path : {"/api/status", "/api/recent.mid", "/metrics"}) {
      CHECK(show.status_of(Browser::get(path, headers)) == status);
    }
    CHECK(show.status_of(Browser::upgrade("/live", headers)) == (status == 200 ? 101 : status));
  }
  CHECK(count_of("frame-ancestors 'none'", show.fetch("/")) == 1);
  CHECK(count_of("\ntarrean_control{control=\"energy\"} 0.5\n", show.fetch("/metrics")) == 1);
  CHECK(show.status_of(Browser::get("/../show.toml")) == 404);
  CHECK(show.status_of("DELETE / HTTP/1.1\r\nHost: localhost\r\n\r\n") == 405);
  CHECK(show.status_of("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\nx") == 400);
}

TEST_CASE("beyond loopback a token is needed: made once, private, and shown only on request") {
  const ScratchFolder folder;
  const WebSettings settings{.listen = parse_endpoint("0.0.0.0:8484"), .token_file = folder / "new/token"};
  const std::string address = Access(settings).address(8484, true);
  const std::string token = address.substr(address.find('=') + 1);
  CHECK(token.size() == 32);
  CHECK(int(status(settings.token_file).permissions()) == 0600);

  const Access access(settings);
  CHECK(count_of(token, access.address(8484, false)) == 0);
  const std::string host = "192.0.2.1:8484";
  CHECK(!access.refuse_page({.host = host}));
  CHECK(!access.refuse_data({.query = "token=" + token, .host = host}));
  CHECK(!access.refuse_data({.host = host, .authorization = "Bearer " + token}));
  for (const std::string& query : {std::string(), std::string("token="), "token=x" + token.substr(1)}) {
    CHECK(access.refuse_data({.query = query, .host = "localhost"}).value().status == 401);
  }
  CHECK(access.refuse_data({.query = "token=" + token, .host = "other.example"}).value().status == 403);
  CHECK_THROWS_AS(Access({.listen = settings.listen, .token_file = folder.write("short", "\n")}), UserError);
  for (const char* wrong : {"example.org:80", "127.0.0.1:70000", "127.0.0.1:x", "1.5"}) {
    CHECK_THROWS_AS(parse_endpoint(wrong), UserError);
  }
}

TEST_CASE("a wrong command is answered, and the music goes on") {
  Show show;
  Browser browser(show.port, Browser::upgrade("/live"));
  browser.head();
  for (const char* wrong :
       {"", "[[[[", "7", R"({"set":"energy"})", R"({"set":"energy","value":2})",
        R"({"set":"energy","value":"x"})", R"({"set":"style","value":1})", R"({"set":"beat","value":90})",
        R"({"release":"beat"})", R"({"release":"nothing"})", R"({"set":"key","value":"H#x"})",
        R"({"set":"style","value":"model/styles/shipped.safetensors"})"}) {
    CAPTURE(std::string(wrong));
    browser.send(wrong);
    REQUIRE(comes(browser, R"("type":"error")"));
  }
  browser.send(R"({"set":"style","value":"calm"})");
  CHECK(comes(browser, R"("style":{"value":"calm","held":true})"));
  browser.send(R"({"release":"style"})");
  CHECK(comes(browser, R"("style":{"value":"piano","held":false})"));
  browser.send(std::string(2000, ' '));
  CHECK(!comes(browser, R"("type":"error")"));
  show.daemon.signal(SIGTERM);
  CHECK(show.daemon.finish() == 0);
}

TEST_CASE("browsers are bounded, idle connections shut nobody out, and stalled ones are dropped") {
  const Show show;
  std::list<Browser> stalled;
  while (stalled.size() < WebServer::most_sockets)
    stalled.emplace_back(show.port, Browser::upgrade("/live")).head();
  CHECK(show.status_of(Browser::upgrade("/live")) == 503);
  while (stalled.size() < 400) stalled.emplace_back(show.port, "GET /");
  CHECK(show.status_of(Browser::get("/")) == 200);
  while (show.status_of(Browser::upgrade("/live")) == 503) std::this_thread::sleep_for(200ms);
  while (count_of(R"("browsers":0)", show.fetch("/api/status")) == 0) std::this_thread::sleep_for(200ms);
}

TEST_CASE("an output without its device is a problem, and so is a configuration that was refused") {
  use_private_jack();
  const Show show;
  const auto shows = [&](const std::string& problems) {
    return eventually([&] { return count_of(R"("problems":[)" + problems, show.fetch("/api/status")) == 1; });
  };
  CHECK(shows("]"));
  show.folder.write("show.toml", "web.listen = 0\nmusic.temp0 = 90");
  CHECK(shows(R"("configuration: )"));
  CHECK(count_of(R"(show.toml:2: music.temp0: unknown key: did you mean \"tempo\")",
                 show.fetch("/api/status")) > 0);
  show.folder.write("show.toml", "web.listen = 0\noutput.hall = {synth = true, system = 'jack'}");
  CHECK(shows(R"("hall: no sound device; plug one in)"));
}

TEST_CASE("a port that is taken is waited for") {
  Show first;
  ChildProcess second(
      program({"run", first.folder / "show.toml", "--set", fmt::format("web.listen={}", first.port)}));
  REQUIRE(second.await("dashboard: waiting for port"));
  first.daemon.signal(SIGTERM);
  CHECK(second.await("dashboard: http://"));
}

TEST_CASE("a changed [web] table does not wait for its own port") {
  const ScratchFolder folder;
  const std::string listen = fmt::format("web.listen = {}\n", Show().port);
  ChildProcess daemon(program({"run", folder.write("show.toml", listen)}));
  await_dashboard_port(daemon);
  std::this_thread::sleep_for(2100ms);  // until the log would speak of the dashboard again
  folder.write("show.toml", listen + "web.public_url = 'http://room.example'\nweb.token_file = 'token'");
  REQUIRE(daemon.await("its token is in"));
  CHECK(count_of("waiting for port", daemon.output()) == 0);
}

TEST_CASE("the download holds the last ten minutes, with their instruments, and every note whole") {
  struct : Output {
    void play(const Event& event) override { music.add(event); }
    RecentMusic music;
  } recent;
  Simulation simulation(read_config({}, {"music={style='calm', tempo=30, metre='4/4'}"}), 1, recent);
  simulation.play_until(12min);
  const ScratchFolder folder;
  const auto file = folder.write("recent.mid", recent.music.midi_file());
  check_complete_take(file);
  const std::string rows = output_of({"midicsv", file});
  CHECK(count_of("1, 0, Tempo, 2000000", rows) == 1);
  CHECK(count_of(", 0, Program_c", rows) >= 2);
  const int ticks = std::stoi(rows.substr(rows.rfind('\n', rows.find("End_track")) + 3));
  CHECK(ticks <= 300 * 480);
  CHECK(ticks >= 295 * 480);
}

}  // namespace
}  // namespace tarrean
