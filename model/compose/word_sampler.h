#pragma once

#include <memory>
#include <optional>

#include "model/compose/sampler.h"
#include "model/engine/decoder.h"
#include "model/words/random.h"

namespace tarrean {

/// Draws words from the network, field by field. It reads one word ahead of what it has been told was played.
class WordSampler final : public Sampler {
 public:
  WordSampler(std::shared_ptr<const EngineWeights> weights, std::uint64_t seed);

  void set_tension(double tension) override;
  void prime(std::span<const SetWord> words) override;
  Word draw_beat(const Setting& setting, double tempo, const Allowed& chords) override;
  std::optional<Word> draw_note(const NoteRequest& request) override;
  Distribution melody_odds(int position) override;
  void play(const Word& word, const BeatPlace& place) override;

 private:
  Distribution read(Field field, Field before, const Word& word, const Setting& setting);
  void draw(Field field, Field before, Word& word, const Setting& setting, const Allowed& allowed,
            Random& random);
  /// The type, and a note's position and part.
  std::optional<Word> draw_entry(const NoteRequest& request, Parts parts, Random& random);
  int draw_pitch(const Word& word, Kept kept, const NoteRequest& request, Random& random);
  void draw_velocity(Word& word, Random& random);
  /// The fields after the part.
  Word finish_note(Word word, const NoteRequest& request, Random& random);
  Distribution pitch_odds(const Word& word);
  float top_p() const;
  void catch_up();
  void take_back() override;
  /// Reads the fields up to the part as they are given.
  void force_entry(const Word& word);

  std::shared_ptr<const EngineWeights> weights_;
  Decoder decoder_;
  bool stepped_ = false;        // whether the decoder has read the last word
  Conditions beat_conditions_;  // of the beat that was drawn last
  float clash_odds_ = 1;
  int melody_pitch_ = 0, melody_strikes_ = 0;  // its last, and how often in a row
  std::uint64_t seed_;
  std::uint64_t words_ = 0;
};

}  // namespace tarrean
