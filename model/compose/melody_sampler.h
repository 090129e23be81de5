#pragma once

#include "model/compose/sampler.h"
#include "model/melody/melody_networks.h"
#include "model/words/random.h"

namespace tarrean {

/// Draws a melody from the rhythm and pitch networks, up to a strong beat at a time. They know nothing of
/// chords, so where the chord is settled first, their odds are leaned towards it.
class MelodySampler final : public Sampler {
 public:
  MelodySampler(std::shared_ptr<const MelodyNetworks> networks, std::uint64_t seed)
      : networks_(std::move(networks)), seed_(seed) {}

  void set_tension(double tension) override;
  std::optional<std::vector<GridNote>> look_ahead(const Setting& setting) override;
  Word draw_beat(const Setting& setting, double tempo, const Allowed& chords) override;
  std::optional<Word> draw_note(const NoteRequest& request) override;
  Distribution melody_odds(int position) override;
  void play(const Word& word, const BeatPlace& place) override;

 private:
  /// The networks after the notes so far. Times are pulses from the current bar line.
  struct Thread {
    MelodyNetwork::State rhythm{}, pitch{};
    TuneNote last;
    int last_onset = 0;
    int end = 0;
    int repeats = 0;  // of the last pitch
    std::uint64_t notes = 0;
  };

  void take_back() override { draft_.clear(); }

  TuneCue cue_at(int onset) const;
  void step_rhythm(Thread& thread, const TuneCue& cue) const;
  Distribution step_pitch(Thread& thread, const TuneCue& cue, int length) const;
  static void settle(Thread& thread, const CuedNote& next);
  void lean(Distribution& pitches, const Thread& thread, const CuedNote& next, int chord) const;
  CuedNote draw(Thread& thread, int onset, int chord, const NoteRequest& request) const;
  void draft(int from, int chord, NoteRequest request);
  void commit(const CuedNote& next);
  void pass_rests(int until);
  void enter(const BeatPlace& place);
  Word word_of(const CuedNote& next) const;
  std::optional<Word> next_in_beat() const;

  std::shared_ptr<const MelodyNetworks> networks_;
  std::uint64_t seed_;
  double tension_ = 0;
  BeatPlace place_;
  Thread played_;
  std::vector<CuedNote> draft_;
  double draft_heat_ = 1;
  bool looked_ahead_ = false;  // from the beat that is about to be played
};

}  // namespace tarrean
