#pragma once

#include "model/train/reproduction/song_code.h"

namespace tarrean {

/// What a singer has in mind after each compound word, as rows of a table: where in the song and the bar they
/// are, the last notes, and what came next when the song last went this way. From a few hundred songs a
/// network hardly learns to find repeats for itself, and structure is made of them. Only the song's own past
/// is used.
class SongCues {
 public:
  explicit SongCues(const SongCode& code) : code_(&code) {}

  static int rows(const SongCode& code);

  /// The word that ends a song has row 0 for every cue, and starts the next afresh.
  std::array<int, Token::cue_count> after(const Token& word);

 private:
  using Fields = decltype(Token::fields);

  const SongCode* code_;
  std::vector<Fields> words_;
  std::vector<int> matches_;  // for each word, how many of those up to it are the same as the latest
  int bars_ = 0;
  int bar_ = Token::unused, position_ = Token::unused;
  int first_pitch_ = Token::unused, last_pitch_ = Token::unused, pitch_before_ = Token::unused;
  int last_duration_ = Token::unused;
};

}  // namespace tarrean
