// The part of AbcVoice that reads what stands between the notes: barlines, decorations and text.

#include <algorithm>
#include <utility>

#include "model/score/abc/voice.h"
#include "model/score/written/notation.h"

namespace tarrean {

void AbcVoice::end_bar() {
  WrittenBar& bar = bars.back();
  bar.length = std::max(bar.length, std::exchange(now_, 0));
  accidentals_.clear();
  if (bar.length > 0) {
    allowance_->spend(1);
    bars.emplace_back();
  } else if (bars.size() > 1) {
    // Words between two barlines belong to the music before them.
    for (const auto sign :
         {&RepeatSigns::fine, &RepeatSigns::da_capo, &RepeatSigns::dal_segno, &RepeatSigns::to_coda}) {
      bars[bars.size() - 2].signs.*sign |= std::exchange(bar.signs.*sign, false);
    }
  }
}

void AbcVoice::read_barline(Cursor& line) {
  if (line.skip("[|]")) return end_bar();  // a barline that is not printed
  const bool thick = line.skip("[");
  const std::string_view sign = line.take_any(":|]");
  end_bar();
  const std::size_t first_stroke = sign.find_first_not_of(':');
  const bool colons_only = first_stroke == std::string_view::npos;
  if (sign.ends_with(':')) bars.back().signs.opens = true;
  if (bars.size() > 1 && !sign.empty()) {
    RepeatSigns& closed = bars[bars.size() - 2].signs;
    if (sign.starts_with(':')) closed.times = colons_only ? 2 : 1 + int(first_stroke);
    if (thick || contains(sign, "||") || contains(sign, ']')) {
      closed.ends_section = closed.ends_bracket = true;
    }
  }
  if (is_digit(line.peek())) bars.back().signs.endings = ending_passes(line.take_any("0123456789,-"));
}

void AbcVoice::read_bar_rest(Cursor& line) {
  line.take();
  const Metre metre = settings.metre.value_or(Metre{});
  const double count = line.digits().value_or(1);
  checked_quarters(count * metre.quarters());
  for (double bar = 0; bar < count; ++bar) {
    if (bar > 0) end_bar();
    bars.back().metre = metre;
    now_ += metre.quarters();
  }
  event_ = {bars.size() - 1, bars.back().notes.size()};
}

void AbcVoice::read_decoration(Cursor& line) {
  const char mark = line.take();
  // A lone "!" is an old way to end a printed line.
  const std::size_t end = line.rest().find_first_of(mark == '!' ? "!|[: \t" : "+|[: \t");
  if (line.peek(end) != mark) return;
  const std::string_view name = line.rest().substr(0, end);
  if (const auto velocity = velocity_of(name)) {
    allowance_->spend(1);
    bars.back().dynamics.push_back({now_, 0, *velocity});
  } else if (mark == '+' && end > 1 &&
             name.find_first_not_of("ABCDEFGabcdefg^_=,'/2468") == std::string_view::npos) {
    return read_event(line, '+');  // the old way to write a chord
  }
  line.take(end + 1);
  segno_waits_ |= name == "segno";
  read_jump_words(name, bars.back().signs);
}

void AbcVoice::read_quoted(std::string_view text) {
  std::string chord = abc_chord_name(text);
  if (chord.empty()) return read_jump_words(text, bars.back().signs);
  allowance_->spend(1);
  bars.back().chords.push_back({now_, std::move(chord)});
}

}  // namespace tarrean
