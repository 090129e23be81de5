#include "model/train/reproduction/song_cues.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tarrean {
namespace {

constexpr std::array match_bounds{1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 24};
constexpr int most_counted_bars = 32;

/// Each cue has a value from `Token::unused` up to below its size.
std::array<int, Token::cue_count> cue_sizes_of(const SongCode& code) {
  const std::vector<int>& sizes = code.field_sizes();
  const int beats = sizes[beat_field], pitches = sizes[pitch_field], durations = sizes[duration_field];
  return {beats,   pitches, durations, match_bounds.size() + 1, most_counted_bars + 1, beats, beats, pitches,
          pitches, pitches, durations};
}

}  // namespace

int SongCues::rows(const SongCode& code) {
  const auto sizes = cue_sizes_of(code);
  return std::reduce(sizes.begin(), sizes.end(), 1 + Token::cue_count);
}

std::array<int, Token::cue_count> SongCues::after(const Token& word) {
  const Fields& fields = word.fields;
  if (fields[type_field] == end_type) {
    *this = SongCues(*code_);
    return {};
  }
  if (code_->is_bar_line(word)) {
    ++bars_;
    bar_ = fields[beat_field];
  } else if (fields[type_field] == metrical_type) {
    position_ = fields[beat_field];
  } else {
    pitch_before_ = std::exchange(last_pitch_, fields[pitch_field]);
    last_duration_ = fields[duration_field];
    if (first_pitch_ == Token::unused) first_pitch_ = last_pitch_;
  }
  matches_.resize(words_.size());
  for (std::size_t i = words_.size(); i-- > 0;)
    matches_[i] = words_[i] == fields ? 1 + (i > 0 ? matches_[i - 1] : 0) : 0;
  words_.push_back(fields);
  const auto longest = std::max_element(matches_.begin(), matches_.end());
  const int matched = longest == matches_.end() ? 0 : *longest;
  const Fields then = matched > 0 ? words_[longest - matches_.begin() + 1] : Token().fields;
  std::array<int, Token::cue_count> cues{
      then[beat_field],
      then[pitch_field],
      then[duration_field],
      int(std::ranges::upper_bound(match_bounds, matched) - match_bounds.begin()),
      std::min(bars_, most_counted_bars),
      bar_,
      position_,
      first_pitch_,
      last_pitch_,
      pitch_before_,
      last_duration_};
  for (int cue = 0, first_row = 1; const int size : cue_sizes_of(*code_)) {
    cues[cue++] += first_row + 1;
    first_row += size + 1;
  }
  return cues;
}

}  // namespace tarrean
