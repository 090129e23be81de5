#pragma once

#include "runtime/outputs/sound/mp3_file.h"
#include "runtime/outputs/sound/sound_renderer.h"
#include "runtime/outputs/takes/recorder.h"
#include "runtime/outputs/visits/visit_picture.h"

namespace tarrean {

/// What a visit is to sound like.
struct VisitSound {
  SoundSettings settings;
  std::bitset<MidiMessage::channels> heard;
};

/// One visit's sound, MIDI file and picture, which grow together and can be opened at any time. Everything
/// throws UserError.
class VisitTake {
 public:
  /// `start` has the time at which the visit began, and the position of the bar line before that, where the
  /// MIDI file begins.
  VisitTake(const std::filesystem::path& folder, const VisitSound& sound, const Event& start,
            const SettingsInForce& in_force, std::string caption);

  void play(const Event& event);
  void sound_until(Instant time);
  /// Brings the MIDI file and the picture up to the sound.
  void save();
  /// The last notes ring on, and fade.
  void finish();

  Instant reached() const { return began_ + length_; }
  Duration length() const { return length_; }
  std::int64_t notes() const { return notes_; }

 private:
  std::filesystem::path folder_;
  std::string caption_;
  std::bitset<MidiMessage::channels> heard_;
  Instant began_;
  Duration length_{};
  Ticks position_;
  std::int64_t notes_ = 0;
  SoundRenderer renderer_;
  std::vector<float> samples_;
  Mp3File sound_;
  Recorder midi_;
  VisitPicture picture_;
};

}  // namespace tarrean
