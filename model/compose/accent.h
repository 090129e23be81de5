#pragma once

#include <array>
#include <optional>

#include "model/compose/composed_note.h"

namespace tarrean {

/// The chord's notes, with the network's odds for each as the melody's next. It travels with every step, so
/// that an accent is answered without waiting for the network. In silence it is empty.
struct AccentOffer {
  struct Choice {
    std::uint8_t pitch = 0;
    std::uint8_t odds = 0;  // 0: no choice
  };
  std::array<Choice, 15> choices{};
  std::uint8_t velocity = 0;
};

/// Answers accents from the offers. An offer is made before the latest accents are known, so it is this that
/// joins them into a line. Never blocks or allocates.
class AccentLine {
 public:
  std::optional<ComposedNote> answer(const AccentOffer& offer, Ticks onset) noexcept;

 private:
  double fit(int pitch) const noexcept;

  std::array<int, 2> pitches_{};  // the latest first; 0 for none
  Ticks last_onset_;
  std::uint64_t answered_ = 0;
};

}  // namespace tarrean
