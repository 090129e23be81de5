#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/signal.h"

namespace tarrean {

/// What a column's name says about it. A rank is lower for a better match, and absent for none.
class ColumnName {
 public:
  /// "Linear Acceleration x (m/s^2)", "accelX" and "ppg_1" all fall into words.
  explicit ColumnName(std::string_view text = {});

  const std::string& text() const { return text_; }
  const std::vector<std::string>& words() const { return words_; }

  /// As the one channel of `kind`, or an optical channel of `ppg`.
  std::optional<int> rank_as(Kind kind) const;
  /// As acceleration along 'x', 'y' or 'z'.
  std::optional<int> rank_as_axis(char axis) const;
  std::optional<int> rank_as_time() const;

  /// The kind that it names, other than `value`.
  std::optional<Kind> kind() const;
  /// Of a time, in seconds.
  std::optional<double> unit() const;
  bool counts_rows() const;

 private:
  /// The place in `choices`, which are separated by spaces, of the first that is among the words.
  std::optional<int> find(std::string_view choices) const;

  std::string text_;
  std::vector<std::string> words_;  // in lower case, without digits
};

}  // namespace tarrean
