#pragma once

#include "model/train/reproduction/experiment.h"

namespace tarrean {

struct VariantResult {
  Variant variant;
  Outcome outcome;
  std::vector<Metrics> metrics;  // of each of its songs
};

/// The paper's Tables 2, 3 and 4 with ours, the target, and the check for copying, in Markdown.
std::string paper_tables(const SongSet& songs, std::span<const Metrics> real,
                         std::span<const VariantResult> results);

}  // namespace tarrean
