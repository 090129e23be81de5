#pragma once

#include <filesystem>

#include "model/score/score.h"

namespace tarrean {

// Sets that give a melody, beats and chords in seconds, each made into a score with chord symbols.

Score read_weimar_solo(const std::filesystem::path& melody, const std::filesystem::path& beats);

/// From one song's folder.
Score read_pop909_song(const std::filesystem::path& folder);

}  // namespace tarrean
