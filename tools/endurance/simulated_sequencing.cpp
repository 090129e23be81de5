#include <random>

#include "runtime/core/sequencer.h"
#include "tools/endurance/endurance.h"
#include "tools/rigs/timekeeper.h"

namespace tarrean {

Endurance simulate_sequencing(Duration length, std::uint64_t seed, const Progress& progress) {
  using namespace std::chrono_literals;
  std::mt19937_64 random(seed);
  Instant now{}, next_change{};
  Timekeeper keeper(now);
  Sequencer sequencer(keeper);
  ComposedStep step;
  std::optional<std::int64_t> early_heap;

  for (std::int64_t steps = 0; now < length; now = std::max(now, sequencer.next_due())) {
    if (now >= next_change) {
      // Tempos that are no whole number of nanoseconds a tick, held from a second to a day and a half.
      sequencer.set_levels({.heard_at = now, .tempo = 40 + double(random() % 1'000'003) / 10'000}, now);
      next_change = now + 1s * (1 << random() % 18);
      progress(to_seconds(now) / to_seconds(length));
    }
    if (!early_heap && now >= length / 7) early_heap = heap_in_use();
    sequencer.advance(now);
    for (; steps < sequencer.playhead().steps_wanted; ++steps) {
      step.start = grid_step * steps;
      step.bar = steps % 16 == 0 ? std::optional(BarStart{steps / 16 + 1}) : std::nullopt;
      step.notes.clear();
      if (const std::uint64_t dice = random(); dice % 4 == 0) {
        step.notes.push_back({step.start + Ticks{std::int64_t(dice >> 8) % grid_step.count},
                              Ticks{1 + std::int64_t(dice >> 24) % (4 * quarter_note.count)}, Part::lead,
                              std::uint8_t(48 + (dice >> 48) % 24)});
      }
      sequencer.cue(step);
    }
  }
  const std::int64_t growth = heap_in_use() - early_heap.value_or(heap_in_use());
  const std::uint64_t stuck_before_the_end = keeper.ledger.stuck(now - 1min);
  sequencer.finish(now);
  return {length,
          keeper.ledger.notes(),
          std::max(stuck_before_the_end, keeper.ledger.stuck()),
          keeper.ledger.longest(),
          keeper.drift,
          keeper.latest,
          growth};
}

}  // namespace tarrean
