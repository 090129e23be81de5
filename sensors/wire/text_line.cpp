#include "sensors/wire/text_line.h"

#include <algorithm>
#include <utility>

#include "base/leading_number.h"
#include "base/text.h"
#include "sensors/signal.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {
namespace {

/// A word or a number, with what stands between it and the next.
struct Token {
  std::string_view text, gap;
  std::optional<double> number;
  std::string_view unit;  // attached to the number

  bool is_followed_by(std::string_view marks) const {
    return gap.find_first_of(marks) != std::string_view::npos;
  }
  bool names_next() const { return is_followed_by(":="); }
  bool ends_item() const { return is_followed_by(",;\t|") && !names_next(); }
};

bool is_unit(std::string_view word) {
  return is_among(
      lower_case(word),
      "% bpm rpm spm /min ms hz g mg m/s m/s2 m/s^2 m/s\u00b2 m/s/s km/h kmh kph mph mm cm m km in "
      "inches ft w watts v mv uv \u00b5v us \u00b5s ohm kohm rad/s deg/s dps \u00b0/s deg degrees \u00b0 "
      "\u00b0c \u00b0f degc *c c lux lx pa hpa db ut");
}

Token read_token(std::string_view text, std::string_view gap) {
  if (text == "ovf") return {text, gap, Sample::no_reading};  // Arduino's print of a float too large for it
  Token token{text, gap, parse_number(text)};
  double number = 0;
  if (token.number || token.names_next()) return token;
  const std::size_t digits = read_leading_number(text, number);
  if (digits > 0 && is_unit(text.substr(digits))) return {text, gap, number, text.substr(digits)};
  return token;
}

std::vector<Token> tokens_of(std::string_view line) {
  constexpr std::string_view marks = " \t,;:=|[](){}<>\"'";
  std::vector<Token> tokens;
  for (std::size_t start = line.find_first_not_of(marks); start < line.size();) {
    const std::size_t end = std::min(line.find_first_of(marks, start), line.size());
    const std::size_t next = std::min(line.find_first_not_of(marks, end), line.size());
    tokens.push_back(read_token(line.substr(start, end - start), line.substr(end, next - end)));
    start = next;
  }
  return tokens;
}

/// PulseSensor's visualiser format: one letter, then digits.
bool is_letter_and_number(std::string_view line) {
  return line.size() > 1 && has_letter(line.substr(0, 1)) &&
         line.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

void append_word(std::string& words, std::string_view word) {
  if (!word.empty()) words.append(words.empty() ? "" : " ").append(word);
}

/// Words gather into the label of the next number, since labels may hold spaces. `units` gets one for each
/// field.
Message read_words(const std::vector<Token>& tokens, std::vector<std::string_view>& units) {
  Message message;
  std::string words;
  bool ended = false;  // in "ok,HR:72" the label is HR, though in "HR,72" it still is
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token none, &before = i > 0 ? tokens[i - 1] : none,
                      &after = i + 1 < tokens.size() ? tokens[i + 1] : none;
    // "1:512", "Pulse 1: 72" and "ch[0]=512", but not "hr:7:gsr:402".
    const bool numeric_label =
        token.names_next() &&
        (words.empty() || (token.text.size() == 1 && after.number && !before.names_next()));
    const bool follows_number =
        words.empty() && !units.empty() && units.back().empty() && before.number && !before.ends_item();
    if (token.number && !numeric_label) {
      message.fields.push_back({std::exchange(words, {}), *token.number});
      units.push_back(token.unit);
    } else if (follows_number && is_unit(token.text) && !token.is_followed_by(":=[") &&
               (!after.number || token.ends_item() || message.fields.back().label.empty())) {
      units.back() = token.text;
    } else if (!token.number && !has_letter(token.text)) {  // "***", "->"
      ended = true;
      continue;
    } else {
      if (ended) words.clear();
      append_word(words, token.text);
    }
    ended = token.ends_item();
  }
  message.remark = words;
  return message;
}

/// The 'x' of "X", "x1" or "Rotation X"; else 0.
char axis_of(std::string_view label) {
  const std::string last = lower_case(label.substr(label.rfind(' ') + 1));
  return is_among(last, "x y z x1 y1 z1") ? last[0] : 0;
}

/// "Accel: 1 2 3" and "a/g: 1 2 3 4 5 6" name their numbers three by three, and what stands before an X goes
/// for the Y and the Z as well.
void name_axes(std::vector<MessageField>& fields, std::string_view heading) {
  std::string sensor(heading);
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    const std::string_view label = field->label;
    if (axis_of(label) != 0) {
      if (const auto space = label.rfind(' '); space != std::string_view::npos) {
        sensor = label.substr(0, space);
      } else if (!sensor.empty()) {
        field->name = sensor + ' ' + field->label;
      }
    } else if (!label.empty()) {
      const auto end =
          std::find_if(field + 1, fields.end(), [](const MessageField& next) { return !next.label.empty(); });
      const auto sensors = end - field == 3 ? std::vector{label} : split_at(label, "/");
      if (end - field != 3 * std::ssize(sensors)) continue;
      for (int i = 0; i < end - field; ++i) field[i].name = std::string(sensors[i / 3]) + ' ' + "xyz"[i % 3];
    }
  }
}

/// A unit after the last of three axes goes for all three. Without a label, the unit serves as one.
void add_units(std::vector<MessageField>& fields, std::vector<std::string_view>& units) {
  const bool are_axes = units.size() == 3 && (units[0].empty() || units[0] == units[2]);
  for (std::size_t i = fields.size(); i-- > 0;) {
    MessageField& field = fields[i];
    if (units[i].empty()) continue;
    if (i >= 2 && axis_of(field.full_name()) == 'z' && units[i - 1].empty())
      units[i - 1] = units[i - 2] = units[i];
    if (!field.full_name().empty()) {
      field.name = field.full_name() + ' ' + std::string(units[i]);
    } else if (!are_axes) {
      field.label = units[i];
    }
  }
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

bool is_among(std::string_view word, std::string_view choices) {
  if (word.empty()) return false;
  for (auto at = choices.find(word); at != std::string_view::npos; at = choices.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || choices[at - 1] == ' ') && (end == choices.size() || choices[end] == ' ')) return true;
  }
  return false;
}

bool has_letter(std::string_view text) {
  return std::ranges::any_of(
      text, [](char byte) { return (byte & 0x80) != 0 || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z'); });
}

std::string narrowed(std::string_view text) {
  std::string narrow;
  for (std::size_t length = 1; !text.empty(); text.remove_prefix(length)) {
    const bool is_space =
        text.starts_with("\u00a0") || text.starts_with("\u202f") || text.starts_with("\u3000");
    const bool is_wide = text.size() >= 3 && (text.starts_with("\xEF\xBC") || text.starts_with("\xEF\xBD"));
    const int code = is_wide ? ' ' + (text[1] & 1) * 64 + (text[2] & 63) : 0;  // U+FF01 is '!'
    length = text.starts_with("\u00a0") ? 2 : is_space || (is_wide && code < 127) ? 3 : 1;
    narrow += is_space ? ' ' : length == 3 ? char(code) : text[0];
  }
  return narrow;
}

Message decode_text_line(std::string_view line, std::string_view heading) {
  line = trimmed(line);
  if (line.empty()) return {};
  if (!is_plain_text(line)) return {.remark = std::string(line), .fault = "not text: is `baud` right?"};
  if (is_letter_and_number(line)) {
    const double number = parse_number(line.substr(1)).value_or(Sample::no_reading);
    return {.fields = {{std::string(1, line[0]), number}}, .bare = false};
  }
  std::vector<std::string_view> units;
  Message message = read_words(tokens_of(line), units);
  std::vector<MessageField>& fields = message.fields;
  // A unit that is not known: "72 beats".
  if (fields.size() == 1 && fields[0].label.empty() && units[0].empty() &&
      message.remark.find(' ') == std::string::npos)
    fields[0].label = std::exchange(message.remark, {});
  const bool is_prose = !message.remark.empty() && line.find_first_of(":=[") == std::string_view::npos;
  if (fields.empty() || is_prose) return {.remark = std::string(line)};
  name_axes(fields, heading);
  add_units(fields, units);
  message.bare = std::ranges::all_of(fields, &std::string::empty, &MessageField::label);
  return message;
}

}  // namespace tarrean
