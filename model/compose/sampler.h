#pragma once

#include <memory>
#include <optional>

#include "model/compose/grammar.h"
#include "model/compose/part_guide.h"

namespace tarrean {

class Style;

/// What the form asks of the next note.
struct NoteRequest {
  int earliest = 0;  // position in the beat
  Parts parts;       // those that the network composes
  Parts due;         // those of them that must strike at `earliest`, and have not yet
  bool must_play = false;
  std::optional<Word> given;         // the next note of a part that is being recalled; it comes in its turn
  Kept given_keeps = Kept::nothing;  // anything else says that its pitch is drawn anew, keeping so much
  const PartGuide* guide = nullptr;
  std::bitset<12> melody_classes = 0xfff;  // where a cadence lets the melody land
  std::bitset<12> held_classes = 0xfff;    // of a player's chord; only the melody may leave it, between beats
  std::bitset<12> scale = 0xfff;
  int grid = 1;  // pulses between the positions that may be drawn

  /// `word` has its position and part.
  Allowed pitches_for(const Word& word) const;
};

/// A network as the composer sees it: something from which words are drawn.
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// What was drawn under other conditions, and has not been played, is taken back.
  void set_conditions(const Conditions& conditions);

  /// `temperature` is the control: 0 to 2.
  void set_temperature(double temperature);
  /// The style's own, which the control then scales.
  void set_sampling(const Sampling& sampling) { sampling_ = sampling; }

  /// `tension` is the control: 0 to 1.
  virtual void set_tension(double tension) = 0;

  /// For a change of harmony within a beat.
  void change_chord(int chord);

  /// The melody from the next beat to the next strong one, timed from the former, where the network composes
  /// it without knowing the chord. It is what will be played unless a control moves.
  virtual std::optional<std::vector<GridNote>> look_ahead(const Setting& /*setting*/) { return std::nullopt; }

  /// Reads music that is not played, so that what follows takes after it. A network may pass it over.
  virtual void prime(std::span<const SetWord> /*words*/) {}

  /// The chord is drawn from `chords`. The tempo is forced, so that the notes suit it.
  virtual Word draw_beat(const Setting& setting, double tempo, const Allowed& chords) = 0;

  /// Nothing when the beat has no more notes.
  virtual std::optional<Word> draw_note(const NoteRequest& request) = 0;

  /// The odds of the melody's pitch, were it to play at this position of the beat.
  virtual Distribution melody_odds(int position) = 0;

  /// Makes a word part of the music. `place` is that of its beat.
  virtual void play(const Word& word, const BeatPlace& place) = 0;

  const Context& context() const { return context_; }

 protected:
  virtual void take_back() = 0;

  Context context_;
  Conditions conditions_;
  Sampling sampling_;
  double heat_ = 1;  // scales the temperatures
};

std::unique_ptr<Sampler> make_sampler(const Style& style, std::uint64_t seed);

}  // namespace tarrean
