#include "model/compose/outline_choice.h"

#include <algorithm>
#include <cmath>

#include "base/statistics.h"

namespace tarrean {
namespace {

// A claim is the logarithm of an outline's odds.

double claim_by_levels(const Outline& outline, const ControlLevels& levels) {
  double squares = 0;
  for (const auto& [of_bar, asked, reach] : outline_levels)
    squares += std::pow((mean_level(opening_of(outline.bars), of_bar) - levels.*asked) / reach, 2);
  return -squares / 2;
}

/// The label of mood takes a drone on the tonic for a very clear mode, which it is not heard as. Near the
/// middle, no clear mode is asked for.
double claim_by_brightness(const Outline& outline, int mood) {
  const int from_middle = mood - mood_levels / 2;
  const double reach = std::abs(from_middle) <= 1 ? 0.2 : 0.11;
  return -std::pow((outline.brightness - 0.09 * from_middle) / reach, 2) / 2;
}

}  // namespace

double mean_level(std::span<const Conditions> bars, int Conditions::*level) {
  double sum = 0;
  for (const Conditions& bar : bars) sum += bar.*level;
  return sum / double(bars.size());
}

std::span<const Conditions> opening_of(std::span<const Conditions> bars) {
  return bars.first(std::min(bars.size(), Outline::opening_bars));
}

const Outline& OutlineChoice::draw(const BarPlan& first, const ControlLevels& levels, bool keeps_metre,
                                   Random& random) {
  const std::vector<Outline>& outlines = first.style->info.outlines;
  std::vector<double> claims;
  for (const Outline& outline : outlines) claims.push_back(claim_by_levels(outline, levels));
  // The nearest fifth have equal claims, lest steady controls always bring the same few.
  const double near_enough = quantile(claims, 0.8);
  lately_.resize(std::min(lately_.size(), outlines.size() / 8));
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    const Outline& outline = outlines[i];
    claims[i] = std::min(claims[i], near_enough) + claim_by_brightness(outline, levels.mood);
    claims[i] -=
        8 * (outline.bars[0].minor != first.minor) + 4 * (keeps_metre && outline.metre != first.metre);
    claims[i] -= 6 * double(std::ranges::count(lately_, i));
    // With Gumbel's noise, the highest claim is a draw in proportion to e^claim.
    claims[i] -= std::log(-std::log(std::max(random.uniform(), 1e-300)));
  }
  lately_.push_front(std::ranges::max_element(claims) - claims.begin());
  return outlines[lately_.front()];
}

}  // namespace tarrean
