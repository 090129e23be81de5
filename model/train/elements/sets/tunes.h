#pragma once

#include "model/chords/chord_span.h"
#include "model/train/elements/sets/data_files.h"

namespace tarrean {

/// A melody in one key, moved to C major or A minor, with a triad for each bar or half bar.
struct HarmonisedTune {
  static constexpr int no_triad = -1;

  struct Span {
    double length = 4;  // quarter notes
    bool starts_bar = true;
    double tempo = 100;
    std::vector<MelodyNote> notes;
    int triad = no_triad;  // the one that lasts longest
  };
  bool minor = false;
  std::vector<Span> spans;

  ChordSpan span(std::size_t index, double known = 1) const {
    return {spans[index].length, spans[index].starts_bar, minor, known, spans[index].notes};
  }
};

/// With `halves`, a bar of two, four or six beats is two spans.
HarmonisedTune harmonised_tune(const Passage& passage, bool halves);

/// The bars that a chord model is trained on at once, and the fewest that a tune may have.
inline constexpr int longest_chord_window = 16;

// The sets' own melodies and chords, a bar to a span. The key is found from the melody alone.
BySplit<HarmonisedTune> read_nottingham(const std::filesystem::path& data);
BySplit<HarmonisedTune> read_weimar(const std::filesystem::path& data);
BySplit<HarmonisedTune> read_pop909(const std::filesystem::path& data);

/// Hymns, songs and Mutopia, by the bar and by the half bar. Their chords are those that the accompaniment
/// suggests.
BySplit<HarmonisedTune> read_free_tunes(const std::filesystem::path& data);

}  // namespace tarrean
