#include "mapping/voice/voice.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "mapping/voice/voice_chord.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// The times of the notes for events that are each told `lateness` after they happened.
std::vector<Instant> notes_for(Signal signal, const std::vector<Instant>& events, auto lateness) {
  Voice voice({.signal = signal, .channels = {6}});
  std::vector<Instant> notes;
  Instant told = events[0] + lateness(0);
  std::size_t next = 0;
  for (Instant now{}; now < events.back() + 3s; now += 10ms) {
    while (next < events.size() && told <= now) {
      voice.hear(0, now, {{{signal, events[next], told, 1}}});
      if (++next < events.size()) told = events[next] + lateness(next);
    }
    const std::optional<VoiceNote> note = voice.note(0, now);
    if (note && (notes.empty() || notes.back() != note->time)) {
      REQUIRE(note->time >= now);
      notes.push_back(note->time);
    }
  }
  return notes;
}

TEST_CASE("of a burst of events, a voice keeps 32 notes waiting") {
  Voice voice({.signal = Signal::onset, .channels = {6}});
  for (int tap = 0; tap < 40; ++tap) voice.hear(0, 3s, {{{Signal::onset, 1s + tap * 30ms, 3s, 1}}});
  std::set<Instant> notes;
  for (Instant now = 3s; now < 6s; now += 10ms) notes.insert(voice.note(0, now).value_or(VoiceNote{}).time);
  CHECK(notes.size() == 32);
}

TEST_CASE("each heartbeat gets one note, at a delay that does not share its detector's jitter") {
  std::mt19937 random(1);
  std::vector<Instant> beats{1s};
  while (beats.size() < 300) beats.push_back(beats.back() + 1ms * (400 + random() % 700));
  const auto check = [&](Duration longest, auto lateness) {
    const std::vector<Instant> notes = notes_for(Signal::beat, beats, lateness);
    REQUIRE(notes.size() == beats.size());
    std::vector<Duration> delays;
    for (std::size_t beat = 0; beat < beats.size(); ++beat) delays.push_back(notes[beat] - beats[beat]);
    std::ranges::sort(delays);
    CHECK(delays[290] < longest);
    return delays[290] - delays[15];
  };
  CHECK(check(240ms, [&](std::size_t beat) {
          return beat == 100 ? 500ms : 1ms * int(190 + random() % 20);
        }) <= 20ms);
  // A strap tells once a second of all the beats since.
  CHECK(check(1030ms, [&](std::size_t beat) { return 1s - beats[beat] % 1s; }) < 250ms);
}

TEST_CASE("a beat that is told twice has one note, and a tap is sounded at once") {
  CHECK(notes_for(Signal::beat, {1s, 1150ms, 2s}, [](std::size_t) { return 140ms; }).size() == 2);
  const std::vector<Instant> taps{1s, 1050ms, 1100ms, 5s};
  CHECK(notes_for(Signal::onset, taps, [](std::size_t) { return 0s; }) == taps);
}

TEST_CASE("each member of a group keeps a seat until they leave, and a latecomer waits for one") {
  Voice voice({.signal = Signal::onset, .channels = {6, 7}});
  const auto tap = [&](std::uint64_t member, Instant now) {
    voice.hear(member, now, {{{Signal::onset, now, now, 1}}});
  };
  for (const int member : {1, 2, 3}) tap(member, 1s * member);
  CHECK(voice.note(0, 3s)->time == 1s);
  CHECK(voice.note(1, 3s)->time == 2s);
  voice.dismiss([](std::uint64_t member) { return member == 1; });
  CHECK_FALSE(voice.note(0, 4s));
  for (const int member : {2, 3}) tap(member, 3s + 1s * member);
  CHECK(voice.note(0, 7s)->time == 6s);
  CHECK(voice.note(1, 7s)->time == 5s);
}

TEST_CASE("a voice's pitch is the root or a note of the chord, near where it was asked for") {
  CHECK_FALSE(VoiceChord::of("", {}));
  const VoiceChord b_flat = *VoiceChord::of("Bb/D", 0b010000100100);
  CHECK(b_flat.root_near(48) == 46);
  CHECK(VoiceChord::of("F#m", {})->root_near(60) == 66);
  CHECK(b_flat.note_near(61) == 62);
  CHECK(b_flat.note_near(61, 2) == 70);
  for (int pitch = 0; pitch < 128; ++pitch) {
    for (const int note : {b_flat.root_near(pitch), b_flat.note_near(pitch, 9)})
      REQUIRE((note >= 0 && note < 128 && b_flat.classes[note % 12]));
  }
}

}  // namespace
}  // namespace tarrean
