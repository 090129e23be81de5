#include "sensors/wire/text_line.h"

#include "base/text.h"
#include "sensors/signal.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {
namespace {

std::optional<double> number_of(std::string_view word) {
  if (word == "ovf") return Sample::no_reading;  // Arduino's print of a float too large for it
  return parse_number(word);
}

/// PulseSensor's visualiser format: one letter, then digits.
bool is_letter_and_number(std::string_view line) {
  const char first = char(line[0] | ' ');
  return line.size() > 1 && first >= 'a' && first <= 'z' &&
         line.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

/// Words gather into the label of the next number, since labels may hold spaces.
Message read_words(std::string_view line) {
  Message message;
  std::string words;
  bool ended = false;  // by a comma or tab: in "ok,HR:72" the label is HR, though in "HR,72" it still is
  for (const std::string_view word : split_at(line, line_separators)) {
    if (word.empty()) continue;
    const char after = word.end() == line.end() ? ' ' : *word.end();
    const auto number = number_of(word);
    const bool numeric_label = words.empty() && (after == ':' || after == '=');  // "1:512"
    if (number && !numeric_label) {
      message.fields.push_back({words, *number});
      message.bare &= words.empty();
      words.clear();
    } else {
      if (ended) words.clear();
      words.append(words.empty() ? "" : " ").append(word);
    }
    ended = after == ',' || after == ';' || after == '\t';
  }
  message.remark = words;
  return message;
}

}  // namespace

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

Message decode_text_line(std::string_view line) {
  line = trimmed(line);
  if (line.empty()) return {};
  if (!is_plain_text(line)) return {.remark = std::string(line), .fault = "not text: is `baud` right?"};
  if (is_letter_and_number(line)) {
    const double number = parse_number(line.substr(1)).value_or(Sample::no_reading);
    return {.fields = {{std::string(1, line[0]), number}}, .bare = false};
  }
  Message message = read_words(line);
  const bool has_unit = message.bare && message.fields.size() == 1 && !message.remark.empty() &&
                        message.remark.find(' ') == std::string::npos;
  if (has_unit) return {.fields = {{message.remark, message.fields[0].number}}, .bare = false};
  const bool is_prose = !message.remark.empty() && line.find_first_of(":=") == std::string_view::npos;
  if (message.fields.empty() || is_prose) return {.remark = std::string(line)};
  return message;
}

}  // namespace tarrean
