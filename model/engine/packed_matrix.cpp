#include "model/engine/packed_matrix.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/engine/kernels.h"

namespace tarrean {
namespace {

static_assert(std::endian::native == std::endian::little, "a word's first byte is its first input");

/// Writes the codes, and returns their scale. Few bits go further when the largest weights are clipped.
float quantise(std::span<const float> values, Bits bits, std::uint8_t* codes) {
  const int highest = highest_code(bits);
  const float widest = 2 * kernels::largest_magnitude(values) / float(highest);
  float best = widest, least_error = kernels::encode(values, widest, highest, codes);
  if (bits == Bits::seven) return best;
  for (const float share : {0.9F, 0.8F, 0.7F, 0.6F, 0.5F, 0.4F}) {
    const float error = kernels::encode(values, share * widest, highest, codes);
    if (error >= least_error) break;
    best = share * widest;
    least_error = error;
  }
  kernels::encode(values, best, highest, codes);
  return best;
}

}  // namespace

PackedMatrix::PackedMatrix(int outputs, int inputs, Bits bits, std::pmr::memory_resource* memory)
    : outputs((outputs + block - 1) / block * block),
      inputs(inputs),
      bits(bits),
      lines(this->outputs / block * lines_a_block(), memory) {}

PackedMatrix::PackedMatrix(const Tensor& matrix, std::span<const float> gain, std::span<const float> bias)
    : PackedMatrix(int(matrix.shape[0]), int(matrix.shape[1])) {
  std::vector<float> values = matrix.values;
  for (std::size_t first = 0; !gain.empty() && first < values.size(); first += inputs)
    kernels::scale(std::span(values).subspan(first, inputs), gain.data());
  set_rows(values, bias);
}

void PackedMatrix::set_rows(std::span<const float> values, std::span<const float> bias) {
  for (std::size_t output = 0; output < values.size() / inputs; ++output)
    set_row(int(output), values.subspan(output * inputs, inputs), output < bias.size() ? bias[output] : 0);
}

void PackedMatrix::set_row(int output, std::span<const float> values, float bias) {
  std::uint32_t quads[kernels::most_inputs / 4];
  const float scale = quantise(values, bits, reinterpret_cast<std::uint8_t*>(quads));
  Line* line = &lines[output / block * lines_a_block()];
  const auto put = [&](std::uint32_t word) { line++->words[output % block] = word; };
  for (const std::uint32_t* q = quads; q < quads + inputs / 4; q += 4) {
    if (bits == Bits::four) {
      put(q[0] | q[1] << 4);
      put(q[2] | q[3] << 4);
    } else if (bits == Bits::six) {
      for (int i = 0; i < 3; ++i) put(q[i] | (q[3] << (6 - 2 * i) & 0xc0c0c0c0));
    } else {
      for (int i = 0; i < 4; ++i) put(q[i]);
    }
  }
  put(std::bit_cast<std::uint32_t>(scale));
  put(std::bit_cast<std::uint32_t>(bias));
}

float PackedMatrix::set_column(int input, std::span<const float> values) {
  std::uint8_t codes[kernels::most_inputs];
  const float scale = quantise(values, Bits::seven, codes);
  const std::size_t stride = lines_a_block();
  Line* first = lines.data();
  for (const std::uint8_t* code = codes; code < codes + values.size(); code += block, first += stride) {
    auto* bytes = reinterpret_cast<std::uint8_t*>(first[input / 4].words) + input % 4;
    for (int output = 0; output < block; ++output) bytes[4 * output] = code[output];
    std::ranges::fill(first[stride - 2].words, std::bit_cast<std::uint32_t>(1.0F));
  }
  return scale;
}

}  // namespace tarrean
