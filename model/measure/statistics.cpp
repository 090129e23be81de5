#include "model/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tarrean {
namespace {

std::vector<double> ranks(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end()), result;
  std::ranges::sort(sorted);
  for (const double value : values) {
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    result.push_back(double(first - sorted.begin()) + double(last - first) / 2);
  }
  return result;
}

}  // namespace

double correlation(std::span<const double> a, std::span<const double> b) {
  const double mean_a = std::reduce(a.begin(), a.end()) / double(a.size());
  const double mean_b = std::reduce(b.begin(), b.end()) / double(b.size());
  double ab = 0, aa = 0, bb = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    ab += (a[i] - mean_a) * (b[i] - mean_b);
    aa += (a[i] - mean_a) * (a[i] - mean_a);
    bb += (b[i] - mean_b) * (b[i] - mean_b);
  }
  return aa * bb > 0 ? ab / std::sqrt(aa * bb) : 0;
}

double rank_correlation(std::span<const double> a, std::span<const double> b) {
  return correlation(ranks(a), ranks(b));
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto place = values.begin() + std::lround(share * double(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace tarrean
