#include "model/engine/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

// Highway compiles this file once for each instruction set. Accumulators in arrays need vectors of a known
// size, which rules out SVE and RISC-V; the scalar target lacks the widening product.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#define HWY_BROKEN_EMU128 0
#define HWY_WANT_AVX3_DL  // the target with VNNI
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/engine/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "model/engine/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tarrean::kernels::HWY_NAMESPACE {

float encode(std::span<const float> values, float scale, int highest_code, std::uint8_t* codes) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const auto highest = hn::Set(floats, float(highest_code)),
             middle = hn::Set(floats, 0.5F * float(highest_code));
  auto squares = hn::Zero(floats);
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    const auto exact = hn::MulAdd(hn::LoadU(floats, &values[i]), hn::Set(floats, 1 / scale), middle);
    const auto code = hn::NearestInt(hn::Clamp(exact, hn::Zero(floats), highest));
    hn::StoreU(hn::DemoteTo(bytes, code), bytes, codes + i);
    const auto error = exact - hn::ConvertTo(floats, code);
    squares = hn::MulAdd(error, error, squares);
  }
  return hn::GetLane(hn::SumOfLanes(floats, squares)) * scale * scale;
}

float largest_magnitude(std::span<const float> values) {
  auto largest = hn::Set(floats, 1e-20F);
  for (std::size_t i = 0; i < values.size(); i += lanes)
    largest = hn::Max(largest, hn::Abs(hn::LoadU(floats, &values[i])));
  return hn::GetLane(hn::MaxOfLanes(floats, largest));
}

float dot(std::span<const float> values, const float* others) {
  auto even = hn::Zero(floats), odd = even;
  for (std::size_t i = 0; i < values.size(); i += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(floats, &values[i]), hn::LoadU(floats, others + i), even);
    odd = hn::MulAdd(hn::LoadU(floats, &values[i + lanes]), hn::LoadU(floats, others + i + lanes), odd);
  }
  return hn::GetLane(hn::SumOfLanes(floats, even + odd));
}

void add(std::span<float> values, const float* terms) {
  std::size_t i = 0;
  for (; i + lanes <= values.size(); i += lanes)
    hn::StoreU(hn::LoadU(floats, &values[i]) + hn::LoadU(floats, terms + i), floats, &values[i]);
  for (; i < values.size(); ++i) values[i] += terms[i];
}

void add_rows(std::span<float> values, const float* table, std::span<const std::int32_t> rows) {
  // They are scattered, so all are sent for before the first is waited for.
  for (const std::int32_t row : rows) {
    for (std::size_t i = 0; i < values.size(); i += 16) __builtin_prefetch(table + row * values.size() + i);
  }
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    auto sum = hn::LoadU(floats, &values[i]);
    for (const std::int32_t row : rows) sum += hn::LoadU(floats, table + row * values.size() + i);
    hn::StoreU(sum, floats, &values[i]);
  }
}

void multiply_floats(const float* left, std::size_t stride, const Tensor& right, std::span<float> result) {
  constexpr int abreast = 8;  // rows, which share each load and hide each other's latency
  const std::size_t inner = right.shape[0], columns = right.shape[1];
  for (std::size_t first = 0; first < result.size() / columns; first += abreast) {
    for (std::size_t column = 0; column < columns; column += lanes) {
      hn::Vec<Floats> sums[abreast];
#pragma GCC unroll 8
      for (auto& sum : sums) sum = hn::Zero(floats);
      for (std::size_t i = 0; i < inner; ++i) {
        const auto terms = hn::LoadU(floats, &right.values[i * columns + column]);
#pragma GCC unroll 8
        for (int row = 0; row < abreast; ++row)
          sums[row] = hn::MulAdd(hn::Set(floats, left[(first + row) * stride + i]), terms, sums[row]);
      }
#pragma GCC unroll 8
      for (int row = 0; row < abreast; ++row)
        hn::StoreU(sums[row], floats, &result[(first + row) * columns + column]);
    }
  }
}

void scale(std::span<float> values, const float* factors) {
  for (std::size_t i = 0; i < values.size(); i += lanes)
    hn::StoreU(hn::LoadU(floats, &values[i]) * hn::LoadU(floats, factors + i), floats, &values[i]);
}

void relu(std::span<const float> values, float* result) {
  for (std::size_t i = 0; i < values.size(); i += lanes)
    hn::StoreU(hn::Max(hn::LoadU(floats, &values[i]), hn::Zero(floats)), floats, result + i);
}

/// e^x to five digits, as a power of two times a polynomial. The lower limit keeps products clear of the
/// subnormal numbers on which processors crawl.
HWY_INLINE hn::Vec<Floats> bounded_exp(hn::Vec<Floats> x) {
  const auto twos =
      hn::Clamp(x, hn::Set(floats, -30), hn::Set(floats, 30)) * hn::Set(floats, std::numbers::log2e_v<float>);
  const auto whole = twos + hn::Set(floats, rounder);
  const auto rest = twos - (whole - hn::Set(floats, rounder));
  auto power = hn::Set(floats, 1.3333558e-3F);  // the series of 2^rest: ln(2)^n / n!
#pragma GCC unroll 5
  for (const float term : {9.6181291e-3F, 5.5504109e-2F, 0.24022651F, 0.69314718F, 1.0F})
    power = hn::MulAdd(power, rest, hn::Set(floats, term));
  return hn::BitCast(floats, hn::BitCast(Ints(), power) + hn::ShiftLeft<23>(hn::BitCast(Ints(), whole)));
}

HWY_INLINE hn::Vec<Floats> logistic(hn::Vec<Floats> x) {
  const auto one = hn::Set(floats, 1);
  return hn::Div(one, hn::Add(one, bounded_exp(hn::Neg(x))));
}

void sigmoid(std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i += lanes)
    hn::StoreU(logistic(hn::LoadU(floats, &values[i])), floats, &values[i]);
}

void blend(std::span<float> stream, const float* update, const float* candidate) {
  const auto two = hn::Set(floats, 2);
  for (std::size_t i = 0; i < stream.size(); i += lanes) {
    const auto tanh = hn::MulSub(two, logistic(two * hn::LoadU(floats, candidate + i)), hn::Set(floats, 1));
    const auto old = hn::LoadU(floats, &stream[i]);
    hn::StoreU(hn::MulAdd(hn::LoadU(floats, update + i), tanh - old, old), floats, &stream[i]);
  }
}

float exponentiate(std::span<float> values) {
  auto even = hn::Set(floats, -INFINITY), odd = even;
  for (std::size_t i = 0; i < values.size(); i += 2 * lanes) {
    even = hn::Max(even, hn::LoadU(floats, &values[i]));
    odd = hn::Max(odd, hn::LoadU(floats, &values[i + lanes]));
  }
  const auto largest = hn::MaxOfLanes(floats, hn::Max(even, odd));
  auto sum = hn::Zero(floats);
  for (std::size_t i = 0; i < values.size(); i += lanes) {
    const auto value = bounded_exp(hn::LoadU(floats, &values[i]) - largest);
    hn::StoreU(value, floats, &values[i]);
    sum += value;
  }
  return hn::GetLane(hn::SumOfLanes(floats, sum));
}

// Every pair is compared, which for so few is quicker than a sort.
void sum_heavier(std::span<const float> weights, float* sums) {
  for (std::size_t i = 0; i < weights.size(); i += lanes) {
    const auto own = hn::LoadU(floats, &weights[i]);
    auto even = hn::Zero(floats), odd = even;
    for (std::size_t other = 0; other < weights.size(); other += 2) {
      const auto first = hn::Set(floats, weights[other]), second = hn::Set(floats, weights[other + 1]);
      even += hn::IfThenElseZero(first > own, first);
      odd += hn::IfThenElseZero(second > own, second);
    }
    hn::StoreU(even + odd, floats, sums + i);
  }
}

const char* instruction_set() { return hwy::TargetName(HWY_TARGET); }

}  // namespace tarrean::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarrean::kernels {

HWY_EXPORT(round_input);
HWY_EXPORT(multiply_rows);
HWY_EXPORT(encode);
HWY_EXPORT(largest_magnitude);
HWY_EXPORT(dot);
HWY_EXPORT(add);
HWY_EXPORT(add_rows);
HWY_EXPORT(multiply_floats);
HWY_EXPORT(scale);
HWY_EXPORT(sigmoid);
HWY_EXPORT(relu);
HWY_EXPORT(blend);
HWY_EXPORT(exponentiate);
HWY_EXPORT(sum_heavier);
HWY_EXPORT(instruction_set);

float round_input(std::span<const float> input, float factor, InputGroup* groups, std::size_t stride) {
  return HWY_DYNAMIC_DISPATCH(round_input)(input, factor, groups, stride);
}
void multiply_rows(const PackedMatrix& matrix, const InputGroup* groups, std::span<const float> sums,
                   float* output, std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(multiply_rows)(matrix, groups, sums, output, stride);
}
float encode(std::span<const float> values, float scale, int highest_code, std::uint8_t* codes) {
  return HWY_DYNAMIC_DISPATCH(encode)(values, scale, highest_code, codes);
}
float largest_magnitude(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(largest_magnitude)(values);
}
float dot(std::span<const float> values, const float* others) {
  return HWY_DYNAMIC_DISPATCH(dot)(values, others);
}
void add(std::span<float> values, const float* terms) { HWY_DYNAMIC_DISPATCH(add)(values, terms); }
void add_rows(std::span<float> values, const float* table, std::span<const std::int32_t> rows) {
  HWY_DYNAMIC_DISPATCH(add_rows)(values, table, rows);
}
std::vector<float> multiply_floats(const float* left, std::size_t rows, std::size_t stride,
                                   const Tensor& right) {
  std::vector<float> result(rows * right.shape[1]);
  HWY_DYNAMIC_DISPATCH(multiply_floats)(left, stride, right, result);
  return result;
}
void scale(std::span<float> values, const float* factors) { HWY_DYNAMIC_DISPATCH(scale)(values, factors); }
void sigmoid(std::span<float> values) { HWY_DYNAMIC_DISPATCH(sigmoid)(values); }
void relu(std::span<const float> values, float* result) { HWY_DYNAMIC_DISPATCH(relu)(values, result); }
void blend(std::span<float> stream, const float* update, const float* candidate) {
  HWY_DYNAMIC_DISPATCH(blend)(stream, update, candidate);
}
float exponentiate(std::span<float> values) { return HWY_DYNAMIC_DISPATCH(exponentiate)(values); }
void sum_heavier(std::span<const float> weights, float* sums) {
  HWY_DYNAMIC_DISPATCH(sum_heavier)(weights, sums);
}
std::string_view instruction_set() { return HWY_DYNAMIC_DISPATCH(instruction_set)(); }

void multiply(const PackedMatrix& matrix, const float* input, float factor, float* output) {
  InputGroup groups[most_inputs / InputGroup::size];
  const float sum = round_input({input, std::size_t(matrix.inputs)}, factor, groups, 1);
  multiply_rows(matrix, groups, {&sum, 1}, output, 0);
}

}  // namespace tarrean::kernels
#endif
