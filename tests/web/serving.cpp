#include "base/platform/files.h"
#include "runtime/daemon/config.h"
#include "runtime/web/addresses.h"
#include "runtime/web/dashboard.h"
#include "runtime/web/server/certificate.h"
#include "tests/web/show.h"
#include "tools/rigs/loopback_phone.h"

namespace tarrean {
namespace {

TEST_CASE("a route is public or guarded, and a file is served whole or in part") {
  const ScratchFolder folder;
  const Config config =
      read_config({}, {fmt::format("web={{listen=0, hosts='room.example', token_file='{}'}}",
                                   folder.write("token", std::string(32, 'a')).string())});
  std::string bytes;
  while (bytes.size() < 200'000) bytes += std::to_string(bytes.size());
  bytes.resize(200'000);
  folder.write("take", bytes);
  const Clock clock;
  Dashboard dashboard(*config.web, config, {}, clock);
  const auto file = [&](const Request& request) { return Response{.file = folder / request.path.substr(6)}; };
  dashboard.add_route({"/open/", true, file});
  dashboard.add_route({"/open/shut", false, [](const Request&) { return Response{200, "secret"}; }});
  const auto ask = [&](std::string_view target, const std::string& more = "") {
    LoopbackBrowser browser(dashboard.port(), LoopbackBrowser::get(target, "Host: localhost\r\n" + more));
    const std::string head = browser.head();
    return std::pair(std::stoi(head.substr(9)), browser.body());
  };
  CHECK(ask("/open/shut").first == 401);
  CHECK(ask("/open/shut?token=" + std::string(32, 'a')).second == "secret");
  CHECK(ask("/open/absent").first == 404);
  CHECK((ask("/open/take") == std::pair(200, bytes)));
  for (const auto& [range, status, from, length] : {std::tuple{"0-1", 206, 0, 2},
                                                    {"70000-", 206, 70'000, 130'000},
                                                    {"-5", 206, 199'995, 5},
                                                    {"199999-18446744073709551615", 206, 199'999, 1},
                                                    {"200000-", 416, 0, 0},
                                                    {"9-5", 200, 0, 200'000},
                                                    {"0-1,4-5", 200, 0, 200'000}}) {
    const std::string header = fmt::format("Range: bytes={}\r\n", range);
    CAPTURE(header);
    CHECK((ask("/open/take", header) == std::pair(status, bytes.substr(from, length))));
  }
  dashboard.remove_route("/open/");
  CHECK(ask("/open/take").first == 401);
}

TEST_CASE("a renewed certificate is served without a restart, and a broken one is not") {
  const ScratchFolder folder;
  const auto first = make_certificate(folder / "first.pem"), second = make_certificate(folder / "second.pem");
  const auto served = folder.write("served.pem", read_file(first, 1 << 16));
  const Show show(
      fmt::format("web.certificate = '{0}'\nweb.key = '{0}'\ninput.taps = {{kind = 'onset', join = true}}",
                  served.string()));
  const auto serves = [&](const std::filesystem::path& trusted) {
    try {
      return LoopbackBrowser(show.port, LoopbackBrowser::get("/join/"), trusted)
          .body()
          .ends_with("</html>\n");
    } catch (const std::runtime_error&) {
      return false;
    }
  };
  CHECK(serves(first));
  CHECK(!serves(second));
  std::string code;
  REQUIRE(eventually([&] {
    code = text_after(fmt::format("https://127.0.0.1:{}/join/#", show.port), show.fetch("/api/status"));
    return !code.empty();
  }));
  CHECK(count_of(fmt::format("Location: https://127.0.0.1:{}/join/\r\n", show.port),
                 LoopbackBrowser(show.port, LoopbackBrowser::get("/join/?token=1", "Host: room.example\r\n"))
                     .head()) == 1);

  folder.write("served.pem", "half written");
  CHECK(eventually(
      [&] { return count_of("the one from before is still served", show.fetch("/api/status")) > 0; }));
  LoopbackPhone phone(show.port, code, first);
  write_file(served, read_file(second, 1 << 16));
  CHECK(eventually([&] { return serves(second); }));
  phone.socket.send(R"({"at":1})");
  CHECK(phone.socket.receive());
  CHECK(eventually([&] { return count_of("certificate", show.fetch("/api/status")) == 0; }));
}

TEST_CASE("a bad certificate or key is refused with its cure, and one that runs out is told of") {
  const ScratchFolder folder;
  const auto good =
      make_certificate(folder / "good.pem", "DNS:localhost,DNS:*.example,IP:192.0.2.1,DNS:Room.example");
  make_certificate(folder / "other.pem");
  output_of(
      {"openssl", "pkey", "-in", good, "-aes128", "-passout", "pass:1234", "-out", folder / "locked.pem"});
  output_of({"openssl", "genpkey", "-algorithm", "ed25519", "-out", folder / "unlike.pem"});
  output_of({"openssl", "x509", "-in", good, "-out", folder / "bare.pem"});
  folder.write("large.pem", std::string((1 << 20) + 1, '\n'));
  for (const auto& [keys, cure] :
       {std::pair{"certificate = 'good.pem'", "privkey.pem"},
        {"key = 'good.pem'", "fullchain.pem"},
        {"certificate = 'absent.pem', key = 'good.pem'", "absent.pem"},
        {"certificate = 'good.pem', key = 'other.pem'", "made together"},
        {"certificate = 'good.pem', key = 'unlike.pem'", "made together"},
        {"certificate = 'good.pem', key = 'locked.pem'", "has a passphrase"},
        {"certificate = 'good.pem', key = 'bare.pem'", "no private key"},
        {"certificate = 'large.pem', key = 'good.pem'", "limit of 1 MiB"},
        {"certificate = 'unlike.pem', key = 'good.pem'", "no usable certificate"}}) {
    const std::string text = fmt::format("web = {{{}}}", keys);
    CAPTURE(text);
    const std::string output = output_of(program({"check", folder.write("show.toml", text)}), 2);
    CHECK(count_of("show.toml:1", output) == 1);
    CHECK(count_of(cure, output) == 1);
  }

  const Certificate certificate({good, good});
  const auto in = [&](int days) {
    return certificate.trouble(std::chrono::system_clock::now() + std::chrono::days(days));
  };
  CHECK(in(26).empty());
  CHECK(count_of("good.pem expires on", in(28)) == 1);
  CHECK(count_of("good.pem expired on", in(31)) == 1);
  const WebSettings web{.listen = parse_endpoint("0.0.0.0:443"), .certificate = {{good, good}}};
  CHECK(certificate.names() == std::vector<std::string>{"localhost", "192.0.2.1", "room.example"});
  CHECK(public_url_of(web, 443, certificate.names()) == "https://192.0.2.1:443");
}

}  // namespace
}  // namespace tarrean
