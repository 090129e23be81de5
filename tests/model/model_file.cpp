#include "model/weights/model_file.h"

#include <doctest/doctest.h>

#include <cmath>

#include "base/platform/scratch_folder.h"
#include "base/user_error.h"
#include "model/compose/steering.h"
#include "model/compose/style.h"
#include "model/engine/agreement.h"
#include "model/host/load.h"
#include "model/words/chord.h"
#include "model/words/random.h"

using namespace tarrean;

namespace {

ModelFile tiny_model() {
  const NetworkSizes sizes{1, 32, 1, 32};
  return {sizes,
          {{"one"}, {"two", 1, 140, {{6, 8}}}},
          {{"songs", "CC0", "\"quoted\"\n"}},
          "",
          initial_weights(sizes, 1)};
}

}  // namespace

TEST_CASE("a model comes back from its file, to half precision") {
  const ModelFile model = tiny_model();
  const ModelFile read = decode_model(encode_model(model), "m");
  CHECK(read.sizes == model.sizes);
  CHECK(read.styles.at(1).metres.at(0) == Metre{6, 8});
  CHECK(read.sets.at(0).credit == "\"quoted\"\n");
  double worst = 0;
  for (const auto& [name, tensor] : model.weights) {
    const std::vector<float>& stored = read.weights.at(name).values;
    for (std::size_t i = 0; i < stored.size(); ++i) {
      worst = std::max(worst, std::abs(stored[i] - tensor.values[i]) / (std::abs(tensor.values[i]) + 1e-4));
    }
  }
  CHECK(worst < 1.0 / 2000);
}

TEST_CASE("weights that are left in their file play as those that were unpacked at once") {
  const std::string bytes = encode_model(tiny_model());
  const ModelFile now = decode_model(bytes, "m"), later = decode_model(bytes, "m", Unpack::on_use);
  for (const auto& [name, tensor] : later.weights) {
    CHECK(tensor.values.empty());
    CHECK(tensor.unpacked() == now.weights.at(name));
  }
  CHECK(disagreement({now.sizes, now.weights}, {later.sizes, later.weights}) == 0);
}

TEST_CASE("a damaged, cut or newer model is refused by name") {
  const std::string bytes = encode_model(tiny_model());
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    std::string damaged = bytes;
    damaged[bytes.size() - 1 - random.below(bytes.size() / 2)] ^= 1;
    CHECK_THROWS_WITH_AS(decode_model(damaged, "m.safetensors"), doctest::Contains("m.safetensors: damaged"),
                         UserError);
    CHECK_THROWS_AS(decode_model(bytes.substr(0, random.below(bytes.size())), "m"), UserError);
  }
  CHECK_THROWS_WITH(decode_model(encode_tensor_file({}, "Tarrean model", 4, Precision::half), "m"),
                    doctest::Contains("m: format version 4 is newer"));
  ModelFile mismatched = tiny_model();
  mismatched.sizes.layers = 2;
  CHECK_THROWS_WITH(decode_model(encode_model(mismatched), "m"), doctest::Contains("layers.1"));
}

TEST_CASE("styles are found by name or path, and those of one file share its weights") {
  const ScratchFolder folder;
  const std::string path = folder.write("m.safetensors", encode_model(tiny_model()));
  const auto first = load_style(path), second = load_style(path + "#two");
  CHECK(first->info.name == "one");
  CHECK(resting_tempo(*second) == 140);
  CHECK(first->weights == second->weights);
  CHECK_THROWS_WITH(load_style("paino"), doctest::Contains("did you mean \"piano\""));
  CHECK_THROWS_WITH(load_style("absent.safetensors"), doctest::Contains("absent.safetensors: cannot read"));
}

TEST_CASE("keys and metres are read as musicians write them") {
  CHECK(parse_key("F# minor") == Key{6, true});
  CHECK(parse_key("bbm") == Key{10, true});
  CHECK(parse_key("B♭ Major") == Key{10, false});
  CHECK(parse_key(" d ") == Key{2});
  CHECK(chord_name(parse_chord("Em"), 4) == "G#m");
  CHECK(chord_name(parse_chord("Fmaj9"), -4) == "Dbmaj7");
  CHECK(parse_metre("7 / 8") == Metre{7, 8});
  for (const char* text : {"", "H", "C dorian"}) CHECK_THROWS_AS(parse_key(text), UserError);
  for (const char* text : {"4", "4/0", "4/3", "0/4", "1/16", "nan/4"})
    CHECK_THROWS_AS(parse_metre(text), UserError);
}

TEST_CASE("a weight that is no number is refused, even if it would be left in its file") {
  ModelFile model = tiny_model();
  model.weights.at("reader.in").values.back() = NAN;
  CHECK_THROWS_AS(decode_model(encode_model(model), "m", Unpack::on_use), UserError);
}
