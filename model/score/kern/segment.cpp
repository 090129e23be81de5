#include "model/score/kern/segment.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "model/score/kern/tokens.h"
#include "model/score/written/cursor.h"
#include "model/score/written/notation.h"

namespace tarrean {
namespace {

using Kind = Spine::Kind;

constexpr double rounding = 1e-7;

}  // namespace

KernSegment::KernSegment(std::size_t spine_count, Allowance& allowance) : allowance_(allowance) {
  check_parts(spine_count);
  spines_.resize(spine_count);
}

void KernSegment::read(Tokens tokens) {
  if (tokens.size() != spines_.size()) {
    throw UserError(
        "{} columns where {} spines are open; put a tab between columns, and \".\" in an empty one",
        tokens.size(), spines_.size());
  }
  if (tokens[0].starts_with('=')) return read_barline(tokens[0]);
  if (!tokens[0].starts_with('*')) return read_data(tokens);
  name_spines(tokens);
  for (std::size_t i = 0; i < tokens.size(); ++i) read_interpretation(tokens[i], spines_[i]);
  spines_ = rearranged(spines_, tokens);
}

void KernSegment::name_spines(Tokens tokens) {
  int part = -1, first_part = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Spine& spine = spines_[i];
    if (spine.kind == Kind::unnamed && tokens[i].starts_with("**")) {
      spine = {spine_kind(tokens[i]), part, first_part, 0, spine.floating};
      if (spine.kind == Kind::notes) {
        spine.part = int(score_.parts.size());
        allowance_.spend(1);
        score_.parts.emplace_back();
        check_parts(score_.parts.size());
      }
    }
    if (spine.kind == Kind::notes) part = spine.part;
    if (spine.kind == Kind::dynamics) first_part = part + 1;
  }
}

void KernSegment::read_interpretation(std::string_view token, const Spine& spine) {
  if (spine.kind != Kind::notes) return;
  Cursor cursor(token);
  WrittenBar& bar = bars_.back();
  Score::Part& part = score_.parts[spine.part];
  if (cursor.skip("*MM")) {
    if (const auto tempo = parse_number(cursor.take_any("0123456789.")))
      bar.tempos.push_back({bar.length, *tempo});
  } else if (cursor.skip("*M") && is_digit(cursor.peek()) && contains(token, '/')) {
    const double count = sum_of_numbers(cursor.until('/'));
    const double beat = parse_kern_note(cursor.rest()).duration.value_or(1);
    // A beat longer than a whole note is counted in whole notes.
    metre_ = beat > 4 ? checked_metre(count * beat / 4, 1) : checked_metre(count, 4 / beat + rounding);
    if (bar.length == 0) bar.metre = metre_;
  } else if (cursor.skip("*>")) {
    read_section(cursor.rest());
  } else if (cursor.skip("*I\"")) {
    part.name = cursor.rest();
  } else if (cursor.skip("*I")) {
    part.program = kern_program(cursor.rest()).value_or(part.program);
  }
}

void KernSegment::read_section(std::string_view text) {
  // A list with a name, such as "norep[A,B]", is another way to play the piece.
  if (text.starts_with('[') && section_list_.empty()) section_list_ = Cursor(text.substr(1)).until(']');
  if (contains(text, '[') || (section_list_.empty() && bars_.back().length > 0)) return;
  if (!sections_.empty() && sections_.back().label == text) return;
  begin_bar();
  allowance_.spend(1);
  sections_.push_back({text, bars_.size() - 1});
}

void KernSegment::read_barline(std::string_view token) {
  begin_bar();
  if (contains(token, "|:") || contains(token, "!:")) bars_.back().signs.opens = true;
  if (bars_.size() == 1) return;
  RepeatSigns& closed = bars_[bars_.size() - 2].signs;
  if (contains(token, ":|") || contains(token, ":!")) closed.times = 2;
  if (token.starts_with("==")) closed.ends_section = true;
}

void KernSegment::begin_bar() {
  const double length = bars_.back().length;
  if (length == 0) return;
  for (Spine& spine : spines_) spine.busy_until -= length;
  allowance_.spend(1);
  bars_.push_back({.metre = metre_});
}

/// An added spine can begin while the others still hold notes. Its first notes then lead up to the next
/// line that it shares with them.
bool KernSegment::read_lead_in(Tokens tokens) {
  if (std::ranges::none_of(spines_, &Spine::floating)) return false;
  bool others_due = false, others_play = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (spines_[i].floating || !spines_[i].timed()) continue;
    others_due |= spines_[i].busy_until < bars_.back().length + rounding;
    others_play |= tokens[i] != ".";
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Spine& spine = spines_[i];
    if (!spine.floating || tokens[i] == ".") continue;
    spine.floating = others_due && !others_play && spine.timed() && bars_.back().length > 0;
    if (!spine.floating || !read_notes(tokens[i], spine)) continue;
    const double length = std::exchange(spine.busy_until, 0) - bars_.back().length;
    allowance_.spend(bars_.back().notes.size());
    for (WrittenBar::Note& note : bars_.back().notes) {
      if (note.part == spine.part) note.onset = std::max(0.0, note.onset - length);
    }
    return true;
  }
  return false;
}

void KernSegment::read_data(Tokens tokens) {
  if (read_lead_in(tokens)) return;
  WrittenBar& bar = bars_.back();
  bool takes_time = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    Spine& spine = spines_[i];
    if (tokens[i] == ".") continue;
    if (spine.timed()) takes_time |= read_notes(tokens[i], spine);
    if (spine.kind == Kind::lyrics && spine.part >= 0) score_.parts[spine.part].sung = true;
    if (const auto velocity = spine.kind == Kind::dynamics ? kern_velocity(tokens[i]) : std::nullopt) {
      for (int part = spine.first_part; part <= spine.part; ++part) {
        allowance_.spend(1);
        bar.dynamics.push_back({bar.length, part, *velocity});
      }
    }
  }
  if (!takes_time) return;
  // The next line begins when the first of the sounding notes ends.
  double next = 0;
  for (const Spine& spine : spines_) {
    if (spine.busy_until > bar.length + rounding && (next == 0 || spine.busy_until < next))
      next = spine.busy_until;
  }
  bar.length = std::max(bar.length, next);
}

bool KernSegment::read_notes(std::string_view token, Spine& spine) {
  WrittenBar& bar = bars_.back();
  double duration = 0;
  bool takes_time = false;
  for (Cursor cursor(token); !cursor.done();) {
    const KernNote note = parse_kern_note(cursor.until(' '));
    duration = note.grace ? 0 : note.duration.value_or(duration);
    const std::size_t before = std::exchange(spine.last_note, SIZE_MAX);
    if (duration == 0) continue;
    if (!takes_time) spine.busy_until = bar.length + duration;
    takes_time = true;
    if (note.pitch && spine.kind == Kind::notes) {
      // The end of a tie is believed even where its start was not marked.
      if (note.tied_back && before != SIZE_MAX) {
        WrittenBar::Note& previous = bars_[spine.last_bar].notes[before];
        previous.tied_on |= previous.pitch == *note.pitch;
      }
      spine.last_bar = bars_.size() - 1;
      spine.last_note = bar.notes.size();
      allowance_.spend(1);
      bar.notes.push_back({{bar.length, duration, *note.pitch, 0, spine.part}, note.tied_on, note.tied_back});
    }
  }
  return takes_time;
}

/// Empty where there is no list, or it names a section that is not there.
std::vector<std::size_t> KernSegment::listed_order() const {
  if (sections_.empty() || section_list_.empty()) return {};
  std::map<std::string_view, std::size_t> by_label;
  for (std::size_t i = 0; i < sections_.size(); ++i) by_label.emplace(sections_[i].label, i);
  std::vector<std::size_t> order;
  const auto play = [&](std::size_t begin, std::size_t end) {
    allowance_.spend(end - begin);
    for (std::size_t bar = begin; bar < end; ++bar) order.push_back(bar);
  };
  play(0, sections_[0].first_bar);
  for (Cursor list(section_list_); !list.done();) {
    const auto found = by_label.find(trimmed(list.until(',')));
    if (found == by_label.end()) return {};
    const std::size_t next = found->second + 1;
    play(sections_[next - 1].first_bar, next < sections_.size() ? sections_[next].first_bar : bars_.size());
  }
  return order;
}

Score KernSegment::score() && {
  std::vector<std::size_t> order = listed_order();
  if (order.empty()) order = playing_order(bars_, allowance_);
  apply_dynamics(bars_);
  score_.bars = perform(bars_, order, allowance_, score_);
  return std::move(score_);
}

}  // namespace tarrean
