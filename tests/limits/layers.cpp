#include <doctest/doctest.h>

#include "base/user_error.h"
#include "model/recurrent/cells.h"

namespace tarrean {
namespace {

TEST_CASE("the size of a recurrent layer") {
  const auto layer = [](int inputs, int units) {
    Tensors tensors;
    const std::int64_t rows = 3L * units;
    for (const auto& [source, columns] : {std::pair{"ih", inputs}, {"hh", units}}) {
      tensors[fmt::format("gru.weight_{}_l0", source)] = {{rows, columns},
                                                          std::vector<float>(rows * columns)};
      tensors[fmt::format("gru.bias_{}_l0", source)] = {{rows}, std::vector<float>(rows)};
    }
    return GruCell(tensors, "gru");
  };
  std::vector<float> hidden(512, 1);
  layer(2048, 512).step(std::vector<float>(2048, 1), hidden);
  CHECK(hidden.back() == doctest::Approx(0.5).epsilon(0.01));  // with no weights, each gate is half open
  CHECK_THROWS_AS(layer(2049, 512), UserError);
  CHECK_THROWS_AS(layer(2048, 544), UserError);
}

}  // namespace
}  // namespace tarrean
