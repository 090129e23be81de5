// The product of a PackedMatrix, for one instruction set. kernels.cpp includes this once for each.

#if defined(TARREAN_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TARREAN_PRODUCT_INL_H
#undef TARREAN_PRODUCT_INL_H
#else
#define TARREAN_PRODUCT_INL_H
#endif

#include <hwy/highway.h>

#include "model/engine/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace tarrean::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::Rebind<std::int32_t, Floats>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;
constexpr Floats floats;
constexpr int lanes = hn::MaxLanes(floats);
constexpr int quads = InputGroup::size / 4;

/// The codes of 16 inputs, a byte each, for the outputs from `first` on.
template <Bits bits>
HWY_INLINE void unpack(const PackedMatrix::Line* lines, int first, hn::Vec<Words>* codes) {
  const auto in_each_byte = [](std::uint32_t byte) { return byte * 0x01010101U; };
  const auto mask = hn::Set(Words(), in_each_byte(highest_code(bits)));
  constexpr int count = lines_for(bits);
  hn::Vec<Words> stored[count];
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) {
    stored[i] = hn::Load(Words(), lines[i].words + first);
    if constexpr (bits == Bits::four) {
      codes[2 * i] = stored[i] & mask;
      codes[2 * i + 1] = hn::ShiftRight<4>(stored[i]) & mask;
    } else {
      codes[i] = bits == Bits::six ? stored[i] & mask : stored[i];
    }
  }
  if constexpr (bits == Bits::six) {
    codes[3] = (hn::ShiftRight<6>(stored[0]) & hn::Set(Words(), in_each_byte(0x03))) |
               (hn::ShiftRight<4>(stored[1]) & hn::Set(Words(), in_each_byte(0x0c))) |
               (hn::ShiftRight<2>(stored[2]) & hn::Set(Words(), in_each_byte(0x30)));
  }
}

/// In each lane, an exact sum of codes times inputs. Highway 1.0 has no product of bytes.
struct ByteProducts {
  /// Adds the products with four inputs. They may be held in 16 bits, two to a lane, until `widen`.
  HWY_INLINE void add(hn::Vec<Words> codes, const std::int32_t& inputs, [[maybe_unused]] bool widen) {
#if HWY_TARGET == HWY_AVX3_DL
    // Highway tests the processor for this instruction, but does not enable its intrinsic.
    asm("vpdpbusd %2%{1to16%}, %1, %0" : "+v"(wide.raw) : "v"(codes.raw), "m"(inputs));
#elif HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_SSE4
#if HWY_TARGET == HWY_AVX3
    first += hn::Vec<Shorts>{_mm512_maddubs_epi16(codes.raw, hn::Set(Ints(), inputs).raw)};
#elif HWY_TARGET == HWY_AVX2
    first += hn::Vec<Shorts>{_mm256_maddubs_epi16(codes.raw, hn::Set(Ints(), inputs).raw)};
#else
    first += hn::Vec<Shorts>{_mm_maddubs_epi16(codes.raw, hn::Set(Ints(), inputs).raw)};
#endif
    if (!widen) return;
    auto odd = hn::Zero(Ints());  // stays zero on x86
    wide = hn::ReorderWidenMulAccumulate(Ints(), first, hn::Set(Shorts(), 1), wide, odd);
    first = hn::Zero(Shorts());
#elif HWY_TARGET == HWY_NEON && HWY_ARCH_ARM_A64
    const int8x16_t left = vreinterpretq_s8_u32(codes.raw), right = vreinterpretq_s8_s32(vdupq_n_s32(inputs));
    first.raw = vmlal_s8(first.raw, vget_low_s8(left), vget_low_s8(right));
    second.raw = vmlal_high_s8(second.raw, left, right);
    if (!widen) return;
    wide.raw = vpadalq_s16(wide.raw, vpaddq_s16(first.raw, second.raw));
    first = second = hn::Zero(Shorts());
#elif HWY_TARGET == HWY_WASM
    // Only pairs of 16 bits are multiplied. Read so, the codes are even + 256 × odd, and the odd ones' factor
    // takes that excess away again.
    const v128_t all = wasm_v128_load32_splat(&inputs), even = wasm_i16x8_shl(all, 8);
    const v128_t for_both = wasm_i16x8_shr(even, 8), for_odd = wasm_i16x8_sub(wasm_i16x8_shr(all, 8), even);
    wide += hn::Vec<Ints>{wasm_i32x4_dot_i16x8(codes.raw, for_both)} +
            hn::Vec<Ints>{wasm_i32x4_dot_i16x8(wasm_u16x8_shr(codes.raw, 8), for_odd)};
#else
    for (int shift = 0; shift < 32; shift += 8) {
      const auto code = hn::ShiftRightSame(codes, shift) & hn::Set(Words(), 0xff);
      wide += hn::BitCast(Ints(), code) * hn::Set(Ints(), std::int8_t(inputs >> shift));
    }
#endif
  }

  hn::Vec<Ints> wide;
  hn::Vec<Shorts> first, second;
};

/// Adds one group's products to the sums of a few rows, side by side to hide each product's latency.
template <Bits bits, int rows>
HWY_INLINE void add_group(const hn::Vec<Words>* codes, const InputGroup* groups, hn::Vec<Floats>* sums) {
  constexpr int quads_in_16_bits = 128 >> int(bits);
  ByteProducts products[rows];
#pragma GCC unroll 4
  for (ByteProducts& row : products) row = {hn::Zero(Ints()), hn::Zero(Shorts()), hn::Zero(Shorts())};
#pragma GCC unroll 8
  for (int i = 0; i < quads; ++i) {
#pragma GCC unroll 4
    for (int row = 0; row < rows; ++row)
      products[row].add(codes[i], groups[row].quads[i], (i + 1) % quads_in_16_bits == 0);
  }
#pragma GCC unroll 4
  for (int row = 0; row < rows; ++row)
    sums[row] =
        hn::MulAdd(hn::ConvertTo(floats, products[row].wide), hn::Set(floats, groups[row].unit), sums[row]);
}

/// The same for one row and a whole block of seven bits, input by input. WebAssembly must prepare each four
/// inputs, and has too few registers to keep them all.
template <int vectors>
HWY_INLINE void add_group_across(const PackedMatrix::Line* lines, const InputGroup& group,
                                 hn::Vec<Floats> (*sums)[1]) {
  ByteProducts products[vectors];
#pragma GCC unroll 8
  for (ByteProducts& product : products) product.wide = hn::Zero(Ints());
#pragma GCC unroll 1
  for (int i = 0; i < quads; ++i) {
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v)
      products[v].add(hn::Load(Words(), lines[i].words + v * lanes), group.quads[i], true);
  }
#pragma GCC unroll 8
  for (int v = 0; v < vectors; ++v)
    sums[v][0] = hn::MulAdd(hn::ConvertTo(floats, products[v].wide), hn::Set(floats, group.unit), sums[v][0]);
}

/// With `single`, the sums stay in registers. Otherwise the unpacked codes do, and serve every row.
template <Bits bits, bool single>
void multiply_blocks(const PackedMatrix& matrix, const InputGroup* groups, std::span<const float> input_sums,
                     float* output, std::size_t stride) {
  constexpr int vectors = PackedMatrix::block / lanes, group_lines = 2 * lines_for(bits);
  // Narrow weights come from main memory, and the others mostly from the cache. Each is the best of 0.5 to 64
  // kB.
  constexpr int bytes_ahead = bits == Bits::seven ? 4096 : 8192;
  constexpr int abreast = lanes == 16 ? 4 : 2;  // as the registers allow
  const int rows = single ? 1 : int(input_sums.size()), outputs = matrix.outputs;
  const InputGroup* const end = groups + matrix.inputs / InputGroup::size * rows;
  const PackedMatrix::Line* line = matrix.lines.data();
  for (int first = 0; first < outputs; first += PackedMatrix::block, line += 2) {
    hn::Vec<Floats> sums[vectors][single ? 1 : most_rows];
    for (int row = 0; row < rows; ++row) {
#pragma GCC unroll 8
      for (auto& sum : sums) sum[row] = hn::Set(floats, input_sums[row] * (-0.5F * highest_code(bits)));
    }
    for (const InputGroup* group = groups; group < end; group += rows, line += group_lines) {
      if constexpr (HWY_TARGET == HWY_WASM && single && bits == Bits::seven) {
        add_group_across<vectors>(line, *group, sums);
        continue;
      }
#pragma GCC unroll 16
      for (std::size_t byte = 0; byte < group_lines * sizeof *line; byte += 64)
        __builtin_prefetch(reinterpret_cast<const char*>(line) + bytes_ahead + byte);
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) {
        hn::Vec<Words> codes[quads];
        unpack<bits>(line, v * lanes, codes);
        unpack<bits>(line + group_lines / 2, v * lanes, codes + quads / 2);
        int row = 0;
        for (; row + abreast <= rows; row += abreast)
          add_group<bits, abreast>(codes, group + row, sums[v] + row);
        for (; row < rows; ++row) add_group<bits, 1>(codes, group + row, sums[v] + row);
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; ++v) {
      const auto scale = hn::BitCast(floats, hn::Load(Words(), line[0].words + v * lanes));
      const auto bias = hn::BitCast(floats, hn::Load(Words(), line[1].words + v * lanes));
      for (int row = 0; row < rows; ++row)
        hn::StoreU(hn::MulAdd(sums[v][row], scale, bias), floats, output + row * stride + first + v * lanes);
    }
  }
}

template <Bits bits>
constexpr auto products_for = std::array{multiply_blocks<bits, false>, multiply_blocks<bits, true>};

void multiply_rows(const PackedMatrix& matrix, const InputGroup* groups, std::span<const float> sums,
                   float* output, std::size_t stride) {
  const auto& products = matrix.bits == Bits::seven ? products_for<Bits::seven>
                         : matrix.bits == Bits::six ? products_for<Bits::six>
                                                    : products_for<Bits::four>;
  products[sums.size() == 1](matrix, groups, sums, output, stride);
}

/// Added to a small number, this rounds it, and leaves the whole number in the float's lowest bits.
constexpr float rounder = 3 << 22;

float round_input(std::span<const float> input, float factor, InputGroup* groups, std::size_t stride) {
  const hn::Rebind<std::int8_t, Floats> bytes;
  auto sum = hn::Zero(floats);
  for (std::size_t first = 0; first < input.size(); first += InputGroup::size, groups += stride) {
    const float* values = &input[first];
    auto largest = hn::Set(floats, 1e-20F);
#pragma GCC unroll 8
    for (int i = 0; i < InputGroup::size; i += lanes)
      largest = hn::Max(largest, hn::Abs(hn::LoadU(floats, values + i)));
    const auto unit = hn::MaxOfLanes(floats, largest) * hn::Set(floats, 1 / 127.0F);
    const auto units = hn::Set(floats, 1 / hn::GetLane(unit));
#pragma GCC unroll 8
    for (int i = 0; i < InputGroup::size; i += lanes) {
      const auto rounded = hn::MulAdd(hn::LoadU(floats, values + i), units, hn::Set(floats, rounder));
      const auto whole = hn::BitCast(Ints(), rounded) - hn::BitCast(Ints(), hn::Set(floats, rounder));
      hn::StoreU(hn::DemoteTo(bytes, whole), bytes, reinterpret_cast<std::int8_t*>(groups->quads) + i);
      sum = hn::MulAdd(rounded - hn::Set(floats, rounder), unit, sum);
    }
    groups->unit = hn::GetLane(unit) * factor;
  }
  return hn::GetLane(hn::SumOfLanes(floats, sum)) * factor;
}

}  // namespace tarrean::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
