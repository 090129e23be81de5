#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/score/abc/fields.h"
#include "model/score/written/written_bar.h"

namespace tarrean {

/// What fields and directives have set for a voice. A new voice starts with the header's.
struct AbcSettings {
  enum class Accidentals { every_octave, own_octave, own_note };
  AbcTuning tuning;
  std::optional<Metre> metre;
  double unit = 0;  // quarters; 0 until the header ends
  Accidentals accidentals = Accidentals::every_octave;
  Score::Part part;
};

/// Writes one voice's music into bars.
class AbcVoice {
 public:
  AbcVoice(AbcSettings initial, Allowance& allowance)
      : settings(std::move(initial)), allowance_(&allowance) {}

  /// Reads music as far as an inline field, whose text ("K:D") it returns, or the end of the line.
  std::optional<std::string_view> read_music(Cursor& line);
  void set_tempo(double quarters_a_minute);
  /// Ends the bar, unless nothing is in it yet.
  void end_bar();

  AbcSettings settings;
  std::vector<WrittenBar> bars{1};     // the last is being written
  std::map<char, std::size_t> labels;  // the first bar of each part that P: names

 private:
  /// The latest note, chord or rest, which a tie or a broken rhythm reaches back to.
  struct Event {
    std::size_t bar = 0, first_note = 0;
    double duration = 0;
  };

  void read_symbol(Cursor& line);
  void read_event(Cursor& line, char chord_end);
  double read_note(Cursor& line);
  std::optional<int> read_pitch(Cursor& line);
  void read_bar_rest(Cursor& line);
  void read_barline(Cursor& line);
  void read_tuplet(Cursor& line);
  void read_broken_rhythm(Cursor& line);
  void read_decoration(Cursor& line);
  void read_quoted(std::string_view text);
  void stretch_event(double factor);
  void tie(std::size_t bar, std::size_t first_note, std::size_t end_note = SIZE_MAX);

  Allowance* allowance_;
  double now_ = 0;
  Event event_;
  bool segno_waits_ = false;
  double broken_factor_ = 1, tuplet_factor_ = 1, tuplet_notes_ = 0;
  std::map<int, int> accidentals_;  // in this bar, by natural pitch or pitch class
  std::map<int, int> naturals_;     // of the latest event, by sounding pitch
  std::map<int, int> tied_;         // the pitches that ties carry over a barline, by natural pitch
};

}  // namespace tarrean
