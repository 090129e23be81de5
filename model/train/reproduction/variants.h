#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "model/measure/song_metrics.h"
#include "model/train/reproduction/song_code.h"

namespace tarrean {

/// A model, with what the paper reports of it.
struct Variant {
  std::string_view name;
  std::string_view file;
  Encoding encoding;
  bool rms_norm;
  bool gates;
  bool cues;                         // ours: see song_cues.h
  double published_days;             // Table 2, or 0
  std::optional<Metrics> published;  // Table 3; Table 4 is its distance from `published_real`
  double temperature = 1;
};

inline constexpr Metrics published_real{16.31,  0.8724, 2.7804, 2.3313, 0.9991,
                                        0.0574, 0.9353, 0.7077, 0.6891, 0.6705};

// clang-format off
inline constexpr std::array<Variant, 6> all_variants{{
    {"XL + REMI", "xl-remi", Encoding::remi, false, false, false, 0,
     Metrics{30.10, 0.8857, 4.0688, 3.1572, 0.8773, 0.2568, 0.8674, 0.6405, 0.6086, 0.6027}},
    {"XL + CP", "xl-cp", Encoding::compound, false, false, false, 2.27,
     Metrics{29.42, 0.8871, 4.0254, 3.1427, 0.8877, 0.2187, 0.8678, 0.6399, 0.6161, 0.6044}},
    {"XL + RMS + CP", "xl-rms-cp", Encoding::compound, true, false, false, 2.25,
     Metrics{30.94, 0.8810, 3.9987, 3.1453, 0.8816, 0.2525, 0.8674, 0.6360, 0.6118, 0.6108}},
    {"XL + GRU + CP", "xl-gru-cp", Encoding::compound, false, true, false, 3.07,
     Metrics{31.06, 0.8934, 4.0038, 3.1234, 0.8936, 0.2542, 0.8651, 0.6344, 0.6158, 0.6130}},
    {"TARREAN", "tarrean", Encoding::compound, true, true, false, 2.37,
     Metrics{29.10, 0.8674, 3.9357, 3.1764, 0.8694, 0.2580, 0.8714, 0.6462, 0.6289, 0.6169}},
    {"TARREAN + cues", "tarrean-cues", Encoding::compound, true, true, true, 0, std::nullopt, 0.9},
}};
// clang-format on
inline constexpr const Variant& tarrean_variant = all_variants[4];

}  // namespace tarrean
