#include "model/score/kern/spines.h"

#include <algorithm>

#include "model/score/limits.h"

namespace tarrean {

Spine::Kind spine_kind(std::string_view exclusive_interpretation) {
  const std::string_view name = exclusive_interpretation.substr(2);
  if (name == "kern") return Spine::Kind::notes;
  if (name == "recip") return Spine::Kind::rhythm;
  if (name == "dynam") return Spine::Kind::dynamics;
  if (name == "text" || name == "silbe") return Spine::Kind::lyrics;
  return Spine::Kind::other;
}

std::vector<Spine> rearranged(std::span<const Spine> spines, std::span<const std::string_view> tokens) {
  std::vector<Spine> next;
  std::vector<std::size_t> exchanged;
  for (std::size_t i = 0; i < spines.size(); ++i) {
    if (tokens[i] == "*-") continue;
    if (tokens[i] == "*v" && i > 0 && tokens[i - 1] == "*v") {
      next.back().busy_until = std::max(next.back().busy_until, spines[i].busy_until);
      continue;
    }
    next.push_back(spines[i]);
    if (tokens[i] == "*^") next.push_back(spines[i]);
    if (tokens[i] == "*+") next.push_back({.floating = true});
    if (tokens[i] == "*x") exchanged.push_back(next.size() - 1);
  }
  for (std::size_t i = 1; i < exchanged.size(); i += 2) std::swap(next[exchanged[i - 1]], next[exchanged[i]]);
  check_parts(next.size());
  return next;
}

}  // namespace tarrean
