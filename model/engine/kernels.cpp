#include "model/engine/kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "model/weights/network_layout.h"

// Highway compiles this file once for each instruction set. Accumulators in arrays need vectors of a known
// size, which rules out SVE and RISC-V; the scalar target lacks the widening product.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#define HWY_BROKEN_EMU128 0
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/engine/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tarrean::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Sums = hn::Rebind<std::int32_t, Floats>;
using Pairs = hn::Repartition<std::int16_t, Sums>;
constexpr Floats floats;
constexpr int lanes = hn::MaxLanes(floats);

/// Returns what one unit stands for. The range leaves room for the whole sum in 32 bits.
float round_input(const float* input, int count, std::int16_t* rounded) {
  auto largest = hn::Set(floats, 1e-20F);
  for (int i = 0; i < count; i += lanes) largest = hn::Max(largest, hn::Abs(hn::LoadU(floats, input + i)));
  const float unit = hn::GetLane(hn::MaxOfLanes(floats, largest)) / float(std::min(32767, (1 << 24) / count));
  const hn::Rebind<std::int16_t, Floats> narrow;
  const auto units = hn::Set(floats, 1 / unit);
  for (int i = 0; i < count; i += lanes) {
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Mul(hn::LoadU(floats, input + i), units))), narrow,
               rounded + i);
  }
  return unit;
}

void multiply(const PackedMatrix& matrix, const float* input, float factor, float* output) {
  constexpr int vectors = PackedMatrix::block / lanes;
  constexpr int lines_ahead = 16;
  HWY_ALIGN std::int16_t rounded[most_inputs];
  const auto unit = hn::Set(floats, factor * round_input(input, matrix.inputs, rounded));
  const PackedMatrix::Line* line = matrix.lines.data();
  for (int first = 0; first < matrix.outputs; first += PackedMatrix::block) {
    hn::Vec<Sums> low[vectors], high[vectors];
    for (int v = 0; v < vectors; ++v) low[v] = high[v] = hn::Zero(Sums());
#pragma GCC unroll 2
    for (int i = 0; i < matrix.inputs; i += 2, ++line) {
      __builtin_prefetch(line + lines_ahead);
      std::int32_t both;
      std::memcpy(&both, rounded + i, sizeof both);
      const auto pair = hn::BitCast(Pairs(), hn::Set(Sums(), both));
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) {
        const auto weights =
            hn::PromoteTo(Pairs(), hn::Load(hn::Rebind<std::int8_t, Pairs>(), line->weights[v * lanes]));
        low[v] = hn::ReorderWidenMulAccumulate(Sums(), weights, pair, low[v], high[v]);
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) {
      const int at = first + v * lanes;
      const auto sum = hn::ConvertTo(floats, hn::RearrangeToOddPlusEven(low[v], high[v]));
      const auto scale = hn::Mul(unit, hn::LoadU(floats, &matrix.scales[at]));
      hn::StoreU(hn::MulAdd(sum, scale, hn::LoadU(floats, &matrix.bias[at])), floats, output + at);
    }
  }
}

float inverse_rms(const float* values, int count) {
  auto squares = hn::Zero(floats);
  for (int i = 0; i < count; i += lanes) {
    const auto value = hn::LoadU(floats, values + i);
    squares = hn::MulAdd(value, value, squares);
  }
  return 1 / std::sqrt(hn::GetLane(hn::SumOfLanes(floats, squares)) / float(count) + norm_epsilon);
}

/// The limits keep results finite, and clear of the subnormal numbers on which processors crawl.
HWY_INLINE hn::Vec<Floats> bounded_exp(hn::Vec<Floats> x) {
  return hn::Exp(floats, hn::Clamp(x, hn::Set(floats, -40), hn::Set(floats, 40)));
}

HWY_INLINE hn::Vec<Floats> logistic(hn::Vec<Floats> x) {
  const auto one = hn::Set(floats, 1);
  return hn::Div(one, hn::Add(one, bounded_exp(hn::Neg(x))));
}

void sigmoid(float* values, int count) {
  for (int i = 0; i < count; i += lanes)
    hn::StoreU(logistic(hn::LoadU(floats, values + i)), floats, values + i);
}

void blend(float* stream, int count, const float* update, const float* candidate) {
  const auto two = hn::Set(floats, 2);
  for (int i = 0; i < count; i += lanes) {
    const auto tanh =
        hn::MulSub(two, logistic(hn::Mul(two, hn::LoadU(floats, candidate + i))), hn::Set(floats, 1));
    const auto old = hn::LoadU(floats, stream + i);
    hn::StoreU(hn::MulAdd(hn::LoadU(floats, update + i), hn::Sub(tanh, old), old), floats, stream + i);
  }
}

float exponentiate(float* values, int count) {
  auto largest = hn::LoadU(floats, values);
  for (int i = lanes; i < count; i += lanes) largest = hn::Max(largest, hn::LoadU(floats, values + i));
  largest = hn::MaxOfLanes(floats, largest);
  auto sum = hn::Zero(floats);
  for (int i = 0; i < count; i += lanes) {
    const auto value = bounded_exp(hn::Sub(hn::LoadU(floats, values + i), largest));
    hn::StoreU(value, floats, values + i);
    sum = hn::Add(sum, value);
  }
  return hn::GetLane(hn::SumOfLanes(floats, sum));
}

const char* instruction_set() { return hwy::TargetName(HWY_TARGET); }

}  // namespace tarrean::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarrean::kernels {

HWY_EXPORT(multiply);
HWY_EXPORT(inverse_rms);
HWY_EXPORT(sigmoid);
HWY_EXPORT(blend);
HWY_EXPORT(exponentiate);
HWY_EXPORT(instruction_set);

void multiply(const PackedMatrix& matrix, const float* input, float factor, float* output) {
  HWY_DYNAMIC_DISPATCH(multiply)(matrix, input, factor, output);
}
float inverse_rms(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(inverse_rms)(values.data(), int(values.size()));
}
void sigmoid(std::span<float> values) { HWY_DYNAMIC_DISPATCH(sigmoid)(values.data(), int(values.size())); }
void blend(std::span<float> stream, const float* update, const float* candidate) {
  HWY_DYNAMIC_DISPATCH(blend)(stream.data(), int(stream.size()), update, candidate);
}
float exponentiate(std::span<float> values) {
  return HWY_DYNAMIC_DISPATCH(exponentiate)(values.data(), int(values.size()));
}
std::string_view instruction_set() { return HWY_DYNAMIC_DISPATCH(instruction_set)(); }

}  // namespace tarrean::kernels
#endif
