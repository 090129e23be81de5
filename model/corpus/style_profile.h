#pragma once

#include <span>

#include "model/corpus/corpus.h"

namespace tarrean {

/// How a style is to be played: what the recipe says, and otherwise what is usual in its music.
StyleInfo profile_style(const Recipe::Style& style, std::span<const Selection> selections,
                        const std::vector<Piece>& pieces);

}  // namespace tarrean
