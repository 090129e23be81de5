#pragma once

#include <array>

#include "model/train/reproduction/song.h"

namespace tarrean {

enum class Encoding : std::uint8_t {
  remi,     // a token for each event
  compound  // a word for each bar line or position, and one for each note
};

enum CompoundType : std::uint8_t { metrical_type, note_type, end_type };
enum CompoundField : std::uint8_t { type_field, beat_field, pitch_field, duration_field };

/// A REMI token, which has one field, or a compound word.
struct Token {
  static constexpr int most_fields = 4;
  static constexpr int unused = -1;
  static constexpr int cue_count = 11;

  std::array<int, most_fields> fields{unused, unused, unused, unused};
  int shift = 0;  // semitones by which its song was transposed for training; the network is told
  std::array<int, cue_count> cues{};

  bool operator==(const Token&) const = default;
};

/// Turns songs into tokens and back. Its vocabulary is that of the songs that it is made from.
class SongCode {
 public:
  static constexpr int widest_shift = 5;

  SongCode(std::span<const Song> songs, Encoding encoding);

  const std::vector<int>& field_sizes() const { return field_sizes_; }
  /// Whether a token with this first field has that field.
  bool uses(int first, int field) const;
  /// The last token of every song, and so the one before the first.
  Token end() const;
  /// Of a compound word.
  bool is_bar_line(const Token& word) const {
    return word.fields[0] == metrical_type && word.fields[beat_field] < first_of(position);
  }

  std::vector<Token> encode(const Song& song, int shift) const;
  /// Events that come out of order are passed over.
  Song decode(std::span<const Token> tokens) const;

 private:
  enum Kind : std::uint8_t { bar, position, pitch, duration, ending };
  struct Event {
    Kind kind;
    int value;
    bool operator==(const Event&) const = default;
    bool operator<(const Event& other) const {
      return kind != other.kind ? kind < other.kind : value < other.value;
    }
  };

  static std::vector<Event> events_of(const Song& song, int shift);
  std::vector<Event> events_of(std::span<const Token> tokens) const;
  int index_of(Event event) const;
  int first_of(Kind kind) const { return index_of({kind, -1}); }

  Encoding encoding_;
  std::vector<Event> vocabulary_;  // sorted
  std::vector<int> field_sizes_;
};

}  // namespace tarrean
