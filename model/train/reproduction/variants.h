#pragma once

#include <array>
#include <string_view>

#include "model/measure/song_metrics.h"
#include "model/train/reproduction/song_code.h"

namespace tarrean {

/// One of the paper's five models, with what the paper reports of it.
struct Variant {
  std::string_view name;
  std::string_view file;
  Encoding encoding;
  bool rms_norm;
  bool gates;
  double published_days;  // Table 2, or 0
  Metrics published;      // Table 3; Table 4 is its distance from `published_real`
};

inline constexpr Metrics published_real{16.31,  0.8724, 2.7804, 2.3313, 0.9991,
                                        0.0574, 0.9353, 0.7077, 0.6891, 0.6705};

// clang-format off
inline constexpr std::array<Variant, 5> paper_variants{{
    {"XL + REMI", "xl-remi", Encoding::remi, false, false, 0,
     {30.10, 0.8857, 4.0688, 3.1572, 0.8773, 0.2568, 0.8674, 0.6405, 0.6086, 0.6027}},
    {"XL + CP", "xl-cp", Encoding::compound, false, false, 2.27,
     {29.42, 0.8871, 4.0254, 3.1427, 0.8877, 0.2187, 0.8678, 0.6399, 0.6161, 0.6044}},
    {"XL + RMS + CP", "xl-rms-cp", Encoding::compound, true, false, 2.25,
     {30.94, 0.8810, 3.9987, 3.1453, 0.8816, 0.2525, 0.8674, 0.6360, 0.6118, 0.6108}},
    {"XL + GRU + CP", "xl-gru-cp", Encoding::compound, false, true, 3.07,
     {31.06, 0.8934, 4.0038, 3.1234, 0.8936, 0.2542, 0.8651, 0.6344, 0.6158, 0.6130}},
    {"TARREAN", "tarrean", Encoding::compound, true, true, 2.37,
     {29.10, 0.8674, 3.9357, 3.1764, 0.8694, 0.2580, 0.8714, 0.6462, 0.6289, 0.6169}},
}};
// clang-format on

}  // namespace tarrean
