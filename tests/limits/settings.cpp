#include "model/weights/model_file.h"
#include "tests/limits/capped.h"

namespace tarrean {
namespace {

const std::string deep_key = repeated("a.", 100'000) + "a = 1\n";

TEST_CASE("the size and nesting of a configuration") {
  const Capped check({"check"});
  check.takes("a.toml", repeated("\n", 1 << 20));
  check.refuses_size("a.toml", (1 << 20) + 1, "limit of 1 MiB");
  check.refuses_argument("/dev/zero", "limit of 1 MiB");
  check.refuses("a.toml", deep_key, "limit of 10000 dots");
  check.refuses("a.toml", repeated("a.", 10'000) + "a = 1\n", "unknown");
  check.refuses("a.toml", "a = " + repeated("[", 100'000), "depth of 256");
  Capped({"check", "configs/demo.toml", "--set"}).refuses_argument(repeated("a.", 60'000) + "a=1", "--set");
}

TEST_CASE("the tables of a configuration") {
  const Capped check({"check"});
  const auto tables = [](int inputs, int maps, int outputs) {
    return numbered("[input.i{}]\nkind = 'heart_rate'\nsimulate = true\n", inputs) +
           repeated("[[map]]\nfrom = 'i1.heart_rate'\nto = 'tempo'\n", maps) +
           numbered("[output.o{0}]\nmidi = 'port {0}'\n", outputs);
  };
  check.takes("a.toml", tables(64, 256, 16));
  check.refuses("a.toml", tables(65, 1, 1), "limit of 64");
  check.refuses("a.toml", tables(1, 257, 1), "limit of 256");
  check.refuses("a.toml", tables(1, 1, 17), "limit of 16");
  const auto with_one_input = [&](const std::string& more, std::string_view cause) {
    check.refuses("a.toml", tables(1, 0, 0) + more, cause);
  };
  const std::string map = "{from = 'i1.heart_rate', to = 'tempo'},";
  with_one_input("[presence]\nfrom = [" + repeated("'i1.quality',", 65) + "]", "1 to 64");
  with_one_input("[control]\nosc = 9001\nallow = [" + repeated("'127.0.0.1',", 257) + "]", "limit of 256");
  with_one_input(numbered("[midi.m{}]\n", 17), "limit of 16");
  with_one_input(numbered("[scene.s{}]\n", 129), "limit of 128");
  with_one_input("[scene.s]\nmap = [" + repeated(map, 33) + "]", "limit of 32");
  with_one_input(numbered("[workout.w{}]\n", 65), "limit of 64");
  with_one_input("[streams]\nosc = 9002\n" + numbered("[streams.input.i{}]\n", 9), "limit of 8");
  with_one_input("[streams]\nosc = 9002\nmap = [" + repeated(map, 33) + "]", "limit of 32");
}

TEST_CASE("the size and nesting of a profile") {
  const ScratchFolder folder;
  const Capped check({"check"});
  const auto naming = [&](std::string_view profile) {
    return fmt::format("[input.a]\nkind = 'value'\nprofile = '{}'\n",
                       folder.write("mine.toml", profile).string());
  };
  check.refuses("a.toml", naming(repeated("\n", (1 << 20) + 1)), "limit of 1 MiB");
  check.refuses("a.toml", naming(deep_key), "limit of 10000 dots");
}

TEST_CASE("the length of a take") {
  const ScratchFolder folder;
  const auto render = [&](const char* name) {
    return Capped({"render", "configs/demo.toml", "-o", folder / name, "--duration"});
  };
  render("a.mid").refuses_argument("48h1s", "48");
  render("a.wav").refuses_argument("6h1s", "6 hours");
  render("a.mid").refuses_argument("3653d", "limit of 10 years");
  Capped({"generate", "-o", folder / "a.mid", "--bars"}).refuses_argument("100001", "100000");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("the size of a model") {
  const Capped quality({"quality"});
  const auto headed = [](const std::string& header) {
    const std::uint64_t size = header.size();
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header;
  };
  quality.refuses_size("a.safetensors", (std::size_t{2} << 30) + 1, "limit of 2048 MiB");
  quality.refuses("a.safetensors", headed("{}" + repeated(" ", 4 << 20)), "no safetensors header");
  quality.refuses("a.safetensors", headed(repeated("[", 1'000'000)), "too deep");
  for (const NetworkSizes sizes : {NetworkSizes{49, 32, 1, 32}, {1, 2080, 1, 32}, {1, 32, 1, 2080}}) {
    quality.refuses("a.safetensors", encode_model({sizes, {{"one"}}}), "1 to 48 layers");
  }
}

}  // namespace
}  // namespace tarrean
