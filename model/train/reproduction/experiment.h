#pragma once

#include "model/corpus/library.h"
#include "model/train/reproduction/variants.h"
#include "model/train/training_plan.h"
#include "model/weights/network_layout.h"

namespace tarrean {

/// What the variants share.
struct Preset {
  NetworkSizes sizes{3, 64, 2, 128};
  int segment = 128;
  int lanes = 8;
  double passes = 24;
  double dropout = 0.1;
  double adam_rate = 0;    // above 0: plain Adam at this steady rate, in place of the trainer's own optimiser
  bool post_norm = false;  // for the gated variants
  double transposed = 0.6;  // the share of songs that are trained on in another key

  static Preset paper() { return {named_sizes("paper"), 512, 4, 1200, 0.1, 1e-5, true, 0}; }
};

struct SongSampling {
  int songs = 500;
  double temperature = 1;
};

struct SongSet {
  std::vector<Song> all;
  std::array<std::vector<Song>, split_count> of;

  /// A tenth choose the best weights, and another tenth judge them.
  explicit SongSet(std::vector<Song> songs);
};

struct Outcome {
  std::size_t weights = 0;
  double training_seconds = 0;    // of processor time; on a GPU, of the clock
  std::vector<double> test_bits;  // of each test song
  std::vector<Song> songs;
};

/// Trains one variant, or takes it as an earlier run left it in `plan.output`, and has it compose.
Outcome try_variant(const Variant& variant, const Preset& preset, const SongSet& songs,
                    const TrainingPlan& plan, const SongSampling& sampling);

}  // namespace tarrean
