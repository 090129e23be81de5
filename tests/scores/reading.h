#pragma once

#include <doctest/doctest.h>

#include <random>
#include <string>

#include "base/user_error.h"
#include "model/score/read_scores.h"
#include "tests/scores/well_formed.h"

namespace tarrean {

inline Score only_score(std::string_view bytes, const char* name) {
  const std::vector<Score> scores = parse_scores(bytes, name);
  REQUIRE(scores.size() == 1);
  CHECK(well_formed(scores[0]));
  return scores[0];
}

template <class Item, class Spell>
std::string listed(const std::vector<Item>& items, Spell spell) {
  std::string text;
  for (const Item& item : items) text += fmt::format("{}{}", text.empty() ? "" : " ", spell(item));
  return text;
}

/// "pitch@onset+duration" for each note.
inline std::string notes_of(const Score& score) {
  return listed(score.notes,
                [](auto& n) { return fmt::format("{}@{:.4g}+{:.4g}", n.pitch, n.onset, n.duration); });
}

inline std::string each_note(const Score& score, int Score::Note::*field) {
  return listed(score.notes, [&](auto& note) { return note.*field; });
}

inline std::string pitches_of(const Score& score) { return each_note(score, &Score::Note::pitch); }

/// "length:metre" for each bar.
inline std::string bars_of(const Score& score) {
  return listed(score.bars,
                [](auto& b) { return fmt::format("{:g}:{}/{}", b.length, b.metre.count, b.metre.unit); });
}

inline std::string tempos_of(const Score& score) {
  return listed(score.tempos, [](auto& t) { return fmt::format("{:g}@{:g}", t.quarters_a_minute, t.onset); });
}

inline std::string chords_of(const Score& score) {
  return listed(score.chords, [](auto& chord) { return fmt::format("{}@{:g}", chord.name, chord.onset); });
}

inline void check_refused(std::string_view bytes, const char* name, const char* cause) {
  CHECK_THROWS_WITH_AS(parse_scores(bytes, name), doctest::Contains(cause), UserError);
}

/// However it is damaged, a file is refused by name or read to a well-formed score.
inline void check_survives_damage(const std::string& bytes, const char* name) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string damaged = bytes;
    for (int i = 0; i <= round % 4; ++i) damaged[random() % bytes.size()] = bytes[random() % bytes.size()];
    if (round % 10 == 0) damaged.resize(random() % bytes.size());
    try {
      for (const Score& score : parse_scores(damaged, name)) CHECK_MESSAGE(well_formed(score), damaged);
    } catch (const UserError& error) {
      CHECK(std::string_view(error.what()).starts_with(name));
    }
  }
}

}  // namespace tarrean
