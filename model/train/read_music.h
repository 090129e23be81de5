#pragma once

#include "model/corpus/corpus.h"

namespace tarrean {

/// The corpus that a command's arguments name: folders of scores, which make one style called `style_name`;
/// one folder and the path of a recipe; or one packed corpus. Says on standard error how much there is.
/// Throws UserError.
Corpus read_music(const std::vector<std::filesystem::path>& music, const std::string& recipe,
                  const std::string& style_name);

}  // namespace tarrean
