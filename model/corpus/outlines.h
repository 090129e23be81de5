#pragma once

#include "model/corpus/corpus.h"

namespace tarrean {

/// The outlines of some of a style's training passages, drawn by the selections' shares. Only those in one of
/// the style's metres count, and of those the clearest share: by default, half. None if its passages are all
/// too short to have a form.
std::vector<Outline> learn_outlines(const StyleInfo& style, std::span<const Selection> selections,
                                    std::optional<double> clearest_share = {});

}  // namespace tarrean
