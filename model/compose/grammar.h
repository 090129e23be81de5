#pragma once

#include <bitset>

#include "model/engine/distribution.h"
#include "model/words/context.h"

namespace tarrean {

using Parts = std::bitset<part_count>;

/// Which values may follow the words of a context. It keeps notes in order, and so keeps time moving.
namespace grammar {

/// Positions from `earliest` on at which one of `parts` may still play.
Allowed positions(const Context& context, int earliest, Parts parts);
Allowed parts(const Context& context, int position, Parts parts);
/// `word` has its position and part.
Allowed pitches(const Context& context, const Word& word);

/// The pitch, moved by octaves if the part cannot play it.
int within_range(int pitch, Part part);

/// The pitches of these classes.
Allowed of_classes(std::bitset<12> classes);

/// [first, last)
Allowed between(int first, int last);

}  // namespace grammar
}  // namespace tarrean
