#include "sensors/detect/heart/motion_canceller.h"

#include <numeric>

namespace tarrean {
namespace {

constexpr double memory = 200;  // frames
constexpr std::size_t tap_spacing = 2;

}  // namespace

MotionCanceller::Inputs MotionCanceller::inputs_at(const Axes& axes, std::size_t age) {
  Inputs values{};
  for (std::size_t index = 0; index < inputs; ++index) {
    values[index] = axes[index / taps].ago(age + index % taps * tap_spacing);
  }
  return values;
}

void MotionCanceller::learn(const History& optical, const Axes& axes) {
  const Inputs values = inputs_at(axes, 0);
  for (std::size_t row = 0; row < inputs; ++row) {
    correlation_[row] += (values[row] * optical.ago(0) - correlation_[row]) / memory;
    for (std::size_t column = 0; column < inputs; ++column) {
      covariance_[row][column] += (values[row] * values[column] - covariance_[row][column]) / memory;
    }
  }
}

MotionCanceller::Inputs MotionCanceller::weights() const {
  auto matrix = covariance_;
  Inputs solution = correlation_;
  double power = 0;
  for (std::size_t row = 0; row < inputs; ++row) power += matrix[row][row] / inputs;
  // The ridge keeps a still wrist's sensor noise from explaining the pulse away.
  for (std::size_t row = 0; row < inputs; ++row) matrix[row][row] += 0.05 * power + 0.001;
  // Gauss-Jordan; the matrix is positive definite, so it needs no pivoting.
  for (std::size_t pivot = 0; pivot < inputs; ++pivot) {
    for (std::size_t row = 0; row < inputs; ++row) {
      if (row == pivot) continue;
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = pivot; column < inputs; ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
      solution[row] -= factor * solution[pivot];
    }
  }
  for (std::size_t row = 0; row < inputs; ++row) solution[row] /= matrix[row][row];
  return solution;
}

PulseWindow MotionCanceller::cleaned(const History& optical, const Axes& axes) const {
  const Inputs filter = weights();
  PulseWindow window{};
  for (std::size_t age = 0; age < window.size(); ++age) {
    const Inputs values = inputs_at(axes, age);
    window[window.size() - 1 - age] =
        optical.ago(age) - std::inner_product(values.begin(), values.end(), filter.begin(), 0.0);
  }
  return window;
}

}  // namespace tarrean
