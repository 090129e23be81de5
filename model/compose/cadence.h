#pragma once

#include "model/compose/form.h"
#include "model/compose/word_sampler.h"

namespace tarrean {

/// The chords from which the network may choose for a beat: any, but for those that make a phrase close.
Allowed chords_for(const BarPlan& bar, const BeatPlace& place, int chord_before);

/// Lets the melody land on the chord of a close and rest there, and stops every part after the last chord.
void shape_close(const BarPlan& bar, const Context& context, bool melody_has_landed, NoteRequest& request);

}  // namespace tarrean
