// Precedence climbing over the text itself. There is no separate scanner, since only the list of known
// signals tells whether "left-hand.value" holds a minus.

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "base/leading_number.h"
#include "base/text.h"
#include "base/user_error.h"
#include "mapping/expression/expression.h"
#include "mapping/expression/pulse_sync.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;
using Operation = Expression::Operation;

enum Binding : std::uint8_t { as_or, as_and, as_not, as_comparison, as_sum, as_product, as_sign, as_power };

struct Infix {
  std::string_view symbol;
  Binding binding;
  Operation operation;
};
/// A symbol stands before those that it begins with.
constexpr Infix infixes[]{{"or", as_or, Operation::logical_or},
                          {"||", as_or, Operation::logical_or},
                          {"and", as_and, Operation::logical_and},
                          {"&&", as_and, Operation::logical_and},
                          {"<=", as_comparison, Operation::less_or_equal},
                          {">=", as_comparison, Operation::greater_or_equal},
                          {"==", as_comparison, Operation::equal},
                          {"!=", as_comparison, Operation::unequal},
                          {"<", as_comparison, Operation::less},
                          {">", as_comparison, Operation::greater},
                          {"+", as_sum, Operation::add},
                          {"-", as_sum, Operation::subtract},
                          {"*", as_product, Operation::multiply},
                          {"/", as_product, Operation::divide},
                          {"^", as_power, Operation::power}};

struct Function {
  std::string_view name;
  Operation operation;
  int arguments;  // without a time; min and max take more
  std::string_view example;
  Duration usual_time{};  // of one that takes a time last
};
constexpr Function functions[]{{"min", Operation::min, 2, "min(a, b)"},
                               {"max", Operation::max, 2, "max(a, b)"},
                               {"clamp", Operation::clamp, 3, "clamp(x, 0, 1)"},
                               {"abs", Operation::abs, 1, "abs(x)"},
                               {"if", Operation::choose, 3, "if(x > 1, a, b)"},
                               {"resting", Operation::resting, 1, "resting(strap.heart_rate)"},
                               {"mean", Operation::mean, 1, "mean(x, 30s)", 10s},
                               {"change", Operation::change, 1, "change(x, 30s)", 10s},
                               {"sync", Operation::sync, 0, "sync(ann.beat, ben.beat)", 20s}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || is_digit(letter) || letter == '_' || letter == '.' ||
         static_cast<unsigned char>(letter) > 127;
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, std::span<const NamedSignal> known)
      : typed_(text), text_(lower_case(text)), known_(known) {
    for (const NamedSignal& signal : known) names_.push_back(lower_case(signal.name));
  }

  std::vector<Expression::Step> parse() {
    expression(as_or);
    if (next() == ')') throw mistake("this bracket was never opened");
    if (next() == '=') throw mistake("write == to compare");
    if (next() == ',') throw mistake("a comma belongs between a function's arguments; decimals take a point");
    if (!at_end()) throw mistake("an operator such as + or * is missing before this");
    return std::move(steps_);
  }

 private:
  UserError mistake(std::string_view what) const {
    if (at_ == text_.size()) return UserError("at its end: {}", what);
    const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
    const auto place = 1 + std::ranges::count_if(typed_.substr(0, at_), starts_letter);
    std::size_t end = at_ + 1;
    while (end < typed_.size() && (!starts_letter(typed_[end]) || (end < at_ + 20 && typed_[end] != '\n')))
      ++end;
    return UserError("at character {}, \"{}\": {}", place, typed_.substr(at_, end - at_), what);
  }

  bool at_end() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ == text_.size();
  }
  char next() { return at_end() ? '\0' : text_[at_]; }

  bool comes(std::string_view symbol) {
    return !at_end() && std::string_view(text_).substr(at_).starts_with(symbol) &&
           !(is_in_word(symbol.back()) && is_in_word(text_[at_ + symbol.size()]));
  }
  bool take(std::string_view symbol) {
    if (!comes(symbol)) return false;
    at_ += symbol.size();
    return true;
  }
  std::string_view coming_word() const {
    std::size_t end = at_;
    while (is_in_word(text_[end])) ++end;
    return std::string_view(text_).substr(at_, end - at_);
  }

  /// The one with the longest name, or null.
  const NamedSignal* coming_signal() {
    const NamedSignal* found = nullptr;
    for (std::size_t index = 0; index < known_.size(); ++index) {
      if (comes(names_[index]) && (!found || names_[index].size() > found->name.size()))
        found = &known_[index];
    }
    return found;
  }

  void expression(int loosest) {
    if (++depth_ > Expression::deepest)
      throw mistake(fmt::format("this lies deeper than the limit of {} levels", Expression::deepest));
    operand();
    for (bool compared = false;;) {
      const auto infix = std::ranges::find_if(infixes, [&](const Infix& one) { return comes(one.symbol); });
      if (infix == std::end(infixes) || infix->binding < loosest) break;
      if (infix->binding == as_comparison && compared) throw mistake("compare twice, as in 1 < x and x < 2");
      compared = infix->binding == as_comparison;
      at_ += infix->symbol.size();
      expression(infix->binding == as_power ? as_sign : infix->binding + 1);
      if (infix->operation == Operation::divide && steps_.back() == Expression::Step{})
        throw mistake("what comes before divides by zero");
      steps_.push_back({infix->operation});
    }
    --depth_;
  }

  void operand() {
    if (const NamedSignal* signal = coming_signal()) return level(*signal);
    if (take("(")) {
      expression(as_or);
      if (!take(")")) throw mistake("a closing bracket or an operator is missing");
    } else if (take("-")) {
      expression(as_sign);
      steps_.push_back({Operation::negate});
    } else if (take("+")) {
      expression(as_sign);
    } else if (take("not") || take("!")) {
      expression(text_[at_ - 1] == '!' ? as_sign : as_not);
      steps_.push_back({Operation::logical_not});
    } else if (is_digit(next()) || next() == '.') {
      number();
    } else if (is_in_word(next())) {
      call();
    } else {
      throw mistake("a number, a signal or a function is missing");
    }
  }

  void number() {
    double value = 0;
    const std::size_t end = at_ + read_leading_number(std::string_view(text_).substr(at_), value);
    if (end == at_ || (end < text_.size() && is_in_word(text_[end]))) throw mistake("this is no number");
    at_ = end;
    steps_.push_back({Operation::number, value});
  }

  void level(const NamedSignal& signal) {
    if (is_event(signal.source.signal))
      throw mistake("this is an event, which only sync takes: use a level, such as heart_rate or cadence");
    at_ += signal.name.size();
    steps_.push_back({.operation = Operation::level, .sources = {signal.source}});
  }

  UserError unknown_signal() const {
    std::vector<std::string_view> names;
    for (const NamedSignal& signal : known_) names.push_back(signal.name);
    return mistake("unknown signal: " + suggest_spelling(coming_word(), names));
  }

  void call() {
    const std::size_t began = at_;
    const std::string_view name = coming_word();
    at_ += name.size();
    const bool is_call = take("(");
    const auto function = std::ranges::find(functions, name, &Function::name);
    if (function == std::end(functions) || !is_call) {
      at_ = began;
      if (function != std::end(functions)) throw misuse(*function);
      if (!is_call) throw unknown_signal();
      std::vector<std::string_view> names;
      for (const Function& one : functions) names.push_back(one.name);
      throw mistake("unknown function: " + suggest_spelling(name, names));
    }
    Expression::Step step{.operation = function->operation, .time = function->usual_time};
    if (step.operation == Operation::sync) {
      pulses(step);
    } else {
      arguments(*function, step);
    }
    if (!take(")")) throw misuse(*function);
    steps_.push_back(std::move(step));
  }

  UserError misuse(const Function& function) const {
    return mistake(fmt::format("{} is written as in {}", function.name, function.example));
  }

  void arguments(const Function& function, Expression::Step& step) {
    for (int argument = 0; argument < function.arguments; ++argument) {
      if (argument > 0 && !take(",")) throw misuse(function);
      expression(as_or);
    }
    while ((step.operation == Operation::min || step.operation == Operation::max) && take(",")) {
      steps_.push_back(step);
      expression(as_or);
    }
    if (step.time > 0s && take(",")) step.time = time();
  }

  void pulses(Expression::Step& step) {
    bool has_group = false;
    do {
      const NamedSignal* signal = coming_signal();
      if (!signal && !step.sources.empty() && time_comes()) {
        step.time = time();
        break;
      }
      if (!signal && is_in_word(next())) throw unknown_signal();
      if (!signal || !is_event(signal->source.signal))
        throw mistake("sync takes events, such as beat, step or breath");
      if (std::ranges::count(step.sources, signal->source) > 0) throw mistake("sync has this pulse already");
      if (step.sources.size() == PulseSync::most_pulses)
        throw mistake(fmt::format("past the limit of {} pulses", PulseSync::most_pulses));
      at_ += signal->name.size();
      has_group |= signal->of_group;
      step.sources.push_back(signal->source);
    } while (take(","));
    if (step.sources.size() < 2 && !has_group) throw mistake("sync needs a second pulse, or a group's");
  }

  bool time_comes() { return is_digit(next()) || next() == '.' || next() == '"' || next() == '\''; }

  Duration time() {
    if (!time_comes()) throw mistake("a length of time is missing, such as 30s");
    const std::size_t end = std::min(text_.find_first_of(",)", at_), text_.size());
    std::string_view written = trimmed(std::string_view(text_).substr(at_, end - at_));
    if (written.size() > 1 && written.front() == written.back() && written.find_first_of("\"'") == 0)
      written = written.substr(1, written.size() - 2);
    Duration length{};
    try {
      length = parse_duration(written);
    } catch (const UserError& cause) {
      throw mistake(cause.what());
    }
    if (length < 100ms || length > 24h * 7) throw mistake("give a time from 100ms to 7d");
    at_ = end;
    return length;
  }

  std::string_view typed_;
  std::string text_;  // in lower case
  std::span<const NamedSignal> known_;
  std::vector<std::string> names_;  // of `known_`, likewise
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Expression::Step> steps_;
};

}  // namespace

bool is_reserved_word(std::string_view name) {
  const std::string word = lower_case(name);
  return word == "not" || std::ranges::count(functions, word, &Function::name) > 0 ||
         std::ranges::count(infixes, word, &Infix::symbol) > 0;
}

Expression parse_expression(std::string_view text, std::span<const NamedSignal> known) {
  if (text.size() > Expression::longest)
    throw UserError("past the limit of {} bytes: split it into several signals", Expression::longest);
  return {std::string(text), ExpressionParser(text, known).parse()};
}

}  // namespace tarrean
