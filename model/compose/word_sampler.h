#pragma once

#include <memory>
#include <optional>

#include "model/compose/grammar.h"
#include "model/compose/pitch_odds.h"
#include "model/engine/decoder.h"
#include "model/words/random.h"

namespace tarrean {

/// What the form asks of the next note.
struct NoteRequest {
  int earliest = 0;  // position in the beat
  Parts parts;       // those that the network composes
  Parts due;         // those of them that must strike at `earliest`, and have not yet
  bool must_play = false;
  std::optional<Word> given;  // the next note of a part that is being recalled; it comes in its turn
  std::bitset<12> melody_classes = 0xfff;  // where a cadence lets the melody land
  std::bitset<12> held_classes = 0xfff;    // of a player's chord; only the melody may leave it, between beats

  /// `word` has its position and part.
  Allowed pitches_for(const Word& word) const;
};

/// Draws words from the network, field by field. It reads one word ahead of what it has been told was played.
class WordSampler {
 public:
  WordSampler(std::shared_ptr<const EngineWeights> weights, std::uint64_t seed);

  /// Tells the network. If it has already read the last word under other conditions, that step is cut back.
  void set_conditions(const Conditions& conditions);

  /// `temperature` is the control: 0 to 2.
  void set_temperature(double temperature);

  void set_tension(double tension) { odds_.set_tension(tension); }

  /// The chord is drawn from `chords`. The tempo is forced, so that the notes suit it.
  Word draw_beat(const Setting& setting, double tempo, const Allowed& chords);

  /// Nothing when the beat has no more notes.
  std::optional<Word> draw_note(const NoteRequest& request);

  /// The odds of the melody's pitch, were it to play at this position of the beat.
  Distribution melody_odds(int position);

  /// For a change of harmony within a beat.
  void change_chord(int chord);

  /// Makes a word part of the music. `place` is that of its beat.
  void play(const Word& word, const BeatPlace& place);

  const Context& context() const { return context_; }
  const EngineWeights* weights() const { return weights_.get(); }

 private:
  Distribution read(Field field, Field before, const Word& word, const Setting& setting);
  void draw(Field field, Field before, Word& word, const Setting& setting, const Allowed& allowed,
            Random& random);
  /// The type, and a note's position and part.
  std::optional<Word> draw_entry(const NoteRequest& request, Parts parts, Random& random);
  /// The fields after the part.
  Word finish_note(Word word, const NoteRequest& request, Random& random);
  void catch_up();
  void take_back();
  /// Reads the fields up to the part as they are given.
  void force_entry(const Word& word);

  std::shared_ptr<const EngineWeights> weights_;
  Decoder decoder_;
  Context context_;
  Conditions conditions_;
  bool stepped_ = false;  // whether the decoder has read the last word
  double heat_ = 1;
  PitchOdds odds_;
  std::uint64_t seed_;
  std::uint64_t words_ = 0;
};

}  // namespace tarrean
