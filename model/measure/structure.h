#pragma once

#include <array>

#include "model/measure/self_similarity.h"

namespace tarrean {

/// How well the frames [first, first + length) explain the piece by their repeats (Müller, Jiang and
/// Grosche's fitness), from 0 to 1: a half for a segment that fills the piece by coming twice.
double segment_fitness(const SelfSimilarity& similarity, int first, int length);

/// The peaks of the fitness scape plot over segments of 3 to 8 s, 8 to 15 s, and 15 s or more.
std::array<double, 3> structure_indicators(const Score& score);

}  // namespace tarrean
