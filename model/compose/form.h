#pragma once

#include <optional>
#include <vector>

#include "model/compose/steering.h"
#include "model/compose/style.h"
#include "model/corpus/passage.h"
#include "model/words/random.h"

namespace tarrean {

/// How much of an earlier bar comes back. Each includes those before it.
enum class Recall { chords, melody, accompaniment };

/// What one bar is for.
struct BarPlan {
  std::shared_ptr<const Style> style;
  Metre metre;
  bool minor = false;
  int transposition = 0;  // semitones from C major or A minor
  Stage stage = Stage::flowing;
  bool silent = false;

  int index = 0;               // in its piece
  std::optional<int> recalls;  // an earlier bar of the piece
  Recall recall = Recall::accompaniment;
  int bar_in_phrase = 0;
  double swell = 0;  // how much louder than usual, from -1 to 1

  std::shared_ptr<const Passage> theme;  // set where a bar of it gives the melody
  int theme_bar = 0;
};

inline constexpr int bars_a_phrase = 4;

/// Lays the endless music out in phrases that close, sections whose themes come back, and pieces.
class Form {
 public:
  explicit Form(std::uint64_t seed) : random_(seed) {}

  /// Changes of style, theme, key, metre, mode and `playing` take effect here, at a bar line.
  const BarPlan& next_bar(const Steering& steering, bool dark);

  /// Moves this bar and the rest of the piece to another key.
  void modulate(int transposition);

  /// Drops the piece, so that the next bar opens a new one.
  void break_off() { bar_.silent = true; }

 private:
  bool mode_for(const Steering& steering, bool dark);
  void begin_piece(const Steering& steering, bool minor);
  void add_new_section(bool minor, int transposition, double swell);
  void add_returning_section(int first_bar);
  void add_theme_section(const std::shared_ptr<const Passage>& theme, int transposition);
  void plan_ending();

  Random random_;
  BarPlan bar_{.silent = true};
  std::vector<BarPlan> piece_;
  std::size_t next_ = 0;
  bool home_minor_ = false;
  bool ending_ = false;
  std::optional<Key> asked_key_;
  std::shared_ptr<const Theme> theme_;  // that the piece is built on
  bool dark_at_theme_ = false;
};

}  // namespace tarrean
