#pragma once

#include <span>
#include <vector>

namespace tarrean {

/// Pearson's. 0 when either side is constant.
double correlation(std::span<const double> a, std::span<const double> b);

/// Spearman's, with tied values sharing their mean rank.
double rank_correlation(std::span<const double> a, std::span<const double> b);

/// The value that `share` of them lie under. 0 when there is none.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

}  // namespace tarrean
