#include "model/pulse/onset_plan.h"

namespace tarrean {
namespace {

constexpr int cells_a_window = 20;  // of twice the tolerance
constexpr double cell_seconds = 2 * onset_tolerance / cells_a_window;
constexpr int most_cells = int(RhythmMemory::longest_interval / cell_seconds);
/// A prediction raises the F-measure when its chance is above half of that measure.
constexpr double least_chance = 0.38;
/// A hit at the window's edge is worth this much less, which centres predictions on the onset.
constexpr double edge_discount = 0.15;

constexpr std::array<double, cells_a_window> worth_of_hit = [] {
  std::array<double, cells_a_window> worth{};
  for (int cell = 0; cell < cells_a_window; ++cell) {
    const double error = (2 * cell + 1.0) / cells_a_window - 1;
    worth[cell] = 1 - edge_discount * error * error;
  }
  return worth;
}();

}  // namespace

/// Dynamic programming, backwards over the moments at which a prediction could be told. Windows do not
/// overlap, since one onset proves only one prediction right.
void plan_onsets(const IntervalOdds& odds, double delay, std::vector<PlannedOnset>& plan) {
  const double first_edge = delay + prediction_lead - onset_tolerance;
  std::array<double, most_cells + cells_a_window + 1> to_come{}, best{};  // to_come: no onset yet
  int cells = 0;
  while (cells < most_cells && (to_come[cells] = 1 - odds.within(first_edge + cells * cell_seconds)) > 0.002)
    ++cells;
  std::fill(to_come.begin() + cells, to_come.end(), to_come[std::min(cells, most_cells - 1)]);

  for (int cell = cells - 1; cell >= 0; --cell) {
    double gain = -least_chance * to_come[cell];
    for (int i = 0; i < cells_a_window; ++i)
      gain += worth_of_hit[i] * (to_come[cell + i] - to_come[cell + i + 1]);
    best[cell] = std::max(best[cell + 1], gain + best[cell + cells_a_window]);
  }
  plan.clear();
  for (int cell = 0; cell < cells;) {
    if (best[cell] == best[cell + 1]) {
      ++cell;
      continue;
    }
    plan.push_back(
        {delay + prediction_lead + cell * cell_seconds, 1 - to_come[cell + cells_a_window] / to_come[cell]});
    cell += cells_a_window;
  }
}

}  // namespace tarrean
