#include "model/score/abc/read_abc.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "model/score/abc/tune.h"
#include "model/score/written/lines.h"

namespace tarrean {
namespace {

std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '%' && (i == 0 || line[i - 1] != '\\')) return line.substr(0, i);
  }
  return line;
}

/// "A:|" is a note before a repeat sign.
bool is_field(std::string_view line) {
  const Cursor cursor(line);
  return (is_letter(cursor.peek()) || cursor.peek() == '+') && cursor.peek(1) == ':' &&
         !(is_note_letter(cursor.peek()) && contains("|:", cursor.peek(2)));
}

/// An empty line ends a tune, and free text may follow. But people also type one inside a tune.
bool continues_tune(std::string_view line) {
  return is_field(line) ? contains("VPKMLQw", line[0]) : contains(line, '|');
}

/// Finds the tunes among the free text of a file.
class Tunebook {
 public:
  explicit Tunebook(Allowance& allowance) : allowance_(allowance) { tune_.emplace(AbcSettings{}, allowance); }

  void read_line(std::string_view line) {
    ++line_number_;
    line = trimmed(line);
    if (line.starts_with("%%begin") || in_text_) {
      in_text_ = !line.starts_with("%%end");
    } else if (line.empty()) {
      after_gap_ = tune_->has_key();
    } else if (line.starts_with("X:")) {
      begin_tune();
    } else if (line.starts_with("%%")) {
      if (!ended_)
        within_tune(line_number_, [&] { tune_->read_field('I', without_comment(line.substr(2))); });
    } else if (line[0] != '%') {
      within_tune(line_number_, [&] { read_content(line); });
    }
  }

  std::vector<Score> scores() && {
    end_tune();
    if (scores_.empty()) throw UserError("there is no tune; one begins with X:1, and K: ends its header");
    if (std::ranges::none_of(scores_, [](const Score& score) { return score.fault.empty(); }))
      throw UserError("{}", scores_[0].fault);
    return std::move(scores_);
  }

 private:
  /// A fault ends its own tune. One in the file's header would spoil every tune, and ends the book.
  template <class Read>
  void within_tune(std::size_t line_number, Read read) {
    try {
      read();
    } catch (const UserError& error) {
      if (!numbered_ && !tune_->has_key()) throw;
      allowance_.spend(cost_of_a_fault);
      fault_ = fmt::format("line {}: {}", line_number, error.what());
      ended_ = true;
    }
  }

  void read_content(std::string_view line) {
    if (std::exchange(after_gap_, false) && !continues_tune(line)) ended_ = true;
    if (ended_) return;
    line = without_comment(line);
    if (is_field(line)) {
      tune_->read_field(line[0], line.substr(2));
    } else if (tune_->has_key()) {
      tune_->read_music(line);
    } else if (numbered_ && contains(line, '|')) {
      music_in_header_ = true;
    }
  }

  void begin_tune() {
    // What stands before the first tune holds for all of them.
    if (!numbered_ && !tune_->has_key()) file_settings_ = tune_->settings();
    end_tune();
    tune_.emplace(file_settings_, allowance_);
    first_line_ = line_number_;
    numbered_ = true;
    after_gap_ = ended_ = music_in_header_ = false;
  }

  void end_tune() {
    if (fault_.empty()) within_tune(first_line_, [&] { perform_tune(); });
    if (!fault_.empty()) scores_.push_back({.fault = std::exchange(fault_, {})});
  }

  void perform_tune() {
    if (tune_->has_key()) {
      allowance_.spend(cost_of_a_tune);
      scores_.push_back(std::move(*tune_).score());
    } else if (music_in_header_) {
      throw UserError("the tune has no K: field; put one, such as K:C, before its music");
    }
  }

  // In notes, which take as much memory or time.
  static constexpr std::size_t cost_of_a_tune = 8, cost_of_a_fault = 100;

  Allowance& allowance_;
  std::vector<Score> scores_;
  AbcSettings file_settings_;
  std::optional<AbcTune> tune_;  // before the first X:, the file's header or a tune without a number
  std::string fault_;            // of that tune
  std::size_t line_number_ = 0, first_line_ = 1;
  bool numbered_ = false, after_gap_ = false, ended_ = false, in_text_ = false, music_in_header_ = false;
};

}  // namespace

std::vector<Score> read_abc(std::string_view bytes, Allowance& allowance) {
  Tunebook book(allowance);
  for_each_line(bytes, [&](std::string_view line) { book.read_line(line); });
  return std::move(book).scores();
}

}  // namespace tarrean
