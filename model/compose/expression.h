#pragma once

#include "model/compose/composer.h"
#include "model/compose/form.h"
#include "model/engine/distribution.h"
#include "model/words/context.h"

namespace tarrean {

inline constexpr Ticks one_pulse{quarter_note.count / pulses_a_quarter};

/// Plays a note word: in the bar's key, with the dynamics of its part, beat and phrase. Most scores hold
/// little of that, so the word's own velocity only adds to it. `energy` is the control, and `context` holds
/// the word's beat.
ComposedNote perform(const Word& word, const Context& context, const BarPlan& bar, Ticks bar_start,
                     double energy, Random& random);

/// The notes of `classes` within the melody's compass, in the bar's key and a little louder than the melody.
AccentOffer offer_accent(Distribution odds, std::bitset<12> classes, const BarPlan& bar, int melody_centre,
                         double energy);

BarStart announce(const BarPlan& bar, std::int64_t number);

}  // namespace tarrean
