#pragma once

#include "model/compose/bar_plan.h"
#include "model/compose/sampler.h"

namespace tarrean {

/// Whether a scale that is set needs this bar for its tonic, or for the chord that marks its mode.
bool scale_gives_chord(const BarPlan& bar);

/// The chords that lie in a scale, and always one on the tonic.
Allowed chords_in(std::bitset<12> scale, bool minor);

/// The chords from which the network may choose for a beat: any, but for what the form and the scale settle.
Allowed chords_for(const BarPlan& bar, const BeatPlace& place, int chord_before);

/// Pulses from a beat to the next on which an accompanied melody's chord may change.
int harmony_left(const BarPlan& bar, const BeatPlace& place);

/// The parts that must strike on a beat: the drums always, so that a runner never loses it; melody and
/// bass on the last chord; and in a song's phrases those at each close, and the bass under each new phrase.
/// In a band, also one that should play in the bar and has let half of it pass, lest its silence be repeated.
Parts parts_due(const BarPlan& bar, const Context& context);

/// Lets the melody land on the chord of a close and rest there, and stops every part after the last chord.
void shape_close(const BarPlan& bar, const Context& context, bool melody_has_landed, NoteRequest& request);

}  // namespace tarrean
