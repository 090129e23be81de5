#pragma once

#include <bitset>
#include <vector>

#include "runtime/synth/voice/voice.h"

namespace tarrean::synth {

/// Every channel's voices: which keys and pedals hold them, and which one gives way when there are too many.
/// That is the weakest, where one whose key is down counts four times. Voices are rendered a few at a time,
/// so that their filters can share a vector.
class Polyphony {
 public:
  /// Beyond this many, the weakest fades out over 15 ms while the new one begins.
  static constexpr int most_voices = 160;

  explicit Polyphony(float rate);

  /// `frame` is the place in the next block.
  void note_on(const Instrument& instrument, Note note, int frame, const Timbre& timbre);
  void note_off(int channel, int key);
  void set_sustain(int channel, bool down);
  void set_sostenuto(int channel, bool down);
  void release_keys(int channel);
  void silence(int channel);

  /// Crossfades the notes that are being sustained to `instrument`. Notes that are dying away by themselves
  /// are left to, and so are all if the new instrument cannot sustain.
  void hand_over(int channel, const Instrument& instrument, const Timbre& timbre);

  /// Adds a block to each channel's sound, and returns the channels that have voices.
  std::bitset<channel_count> render(std::span<const Timbre, channel_count> timbres,
                                    std::span<Overlap, channel_count> sounds);

  int voice_count() const { return int(sounding_.size()); }

 private:
  /// With room for those that are fading out.
  static constexpr int slot_count = most_voices + 64;
  static constexpr int voices_at_once = 32;  // whose sound stays in the first-level cache

  enum class Hold : std::uint8_t { key, pedal, none, stolen };
  struct Slot {
    Voice voice;
    Hold hold = Hold::none;
    bool caught = false;  // by the sostenuto pedal
  };
  struct Channel {
    Dice dice{0};  // its own, so that a part sounds the same alone as in the mix
    bool sustain = false, sostenuto = false;
  };

  Slot* start(const Layer& layer, Note note, Voice::Start how, const Timbre& timbre);
  void make_room();
  void let_go(int channel);
  static void fade(Slot& slot, float seconds);
  void for_each_on(int channel, auto act);

  float rate_;
  std::vector<Slot> slots_;
  std::vector<Slot*> sounding_, free_;
  std::array<Channel, channel_count> channels_;
  std::array<Stereo, voices_at_once> scratch_;
};

}  // namespace tarrean::synth
