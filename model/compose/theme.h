#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "model/compose/composed_note.h"
#include "model/compose/steering.h"
#include "model/corpus/passage.h"

namespace tarrean {

/// A melody from outside, on which pieces are built.
struct Theme {
  Passage passage;  // in C major or A minor; its chords are `no_chord` where the network is to choose them
  Metre metre;
  int transposition = 0;  // back to the pitch at which it was given
};

/// From a player's notes, timed from the bar line before the first. They are rounded to sixteenths, and the
/// top line of the first 16 bars is kept. Null for fewer than three notes.
std::shared_ptr<const Theme> theme_from(std::span<const ComposedNote> played, Metre metre);

/// The first eight bars of a score file's first piece, and any pickup. Throws UserError.
std::shared_ptr<const Theme> load_theme(const std::filesystem::path& score);

/// Whether most of its notes lie outside the melody.
bool is_accompanied(const Passage& passage);

/// The theme in a piece's metre and mode. `fixed` is the transposition of a key that the user has set: a
/// theme that already lies in that key keeps its pitch.
Passage adapt_theme(const Theme& theme, Metre metre, bool minor, std::optional<int> fixed);

}  // namespace tarrean
