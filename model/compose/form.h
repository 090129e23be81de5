#pragma once

#include "model/compose/outline_choice.h"

namespace tarrean {

/// Lays the endless music out in pieces, each in a form of its style, and ends and begins them as the
/// controls ask.
class Form {
 public:
  explicit Form(std::uint64_t seed) : random_(seed) {}

  /// Changes of style, theme, key, scale, metre, mode and `playing` take effect here, at a bar line.
  const BarPlan& next_bar(const Steering& steering, const ControlLevels& levels);

  /// Moves this bar and the rest of the piece to another key.
  void modulate(int transposition);

  /// Drops the piece, so that the next bar opens a new one.
  void break_off() { bar_.silent = true; }

 private:
  bool mode_for(const Steering& steering, bool dark);
  bool must_cut_short(const Steering& steering, const ControlLevels& levels, bool minor) const;
  void begin_piece(const Steering& steering, const ControlLevels& levels, bool minor, bool cut_short);
  BarPlan ending_bar() const;

  Random random_;
  BarPlan bar_{.silent = true};
  OutlineChoice outlines_;
  std::unique_ptr<PieceForm> piece_;
  int pieces_ = 0;
  int modulation_ = 0;  // semitones by which a player has moved the piece
  bool home_minor_ = false;
  bool ending_ = false;
  int first_energy_ = 0;  // the level for which the piece was chosen
  Steering asked_;        // as it began
  bool dark_at_theme_ = false;
};

}  // namespace tarrean
