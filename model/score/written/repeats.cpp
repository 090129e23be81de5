#include "model/score/written/repeats.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>

#include "model/score/written/cursor.h"

namespace tarrean {
namespace {

/// Bars from `begin` up to `end`, which is not among them.
struct Bars {
  std::size_t begin = 0, end = 0;
};

class Unfolder {
 public:
  Unfolder(std::span<const RepeatSigns> signs, Allowance& allowance)
      : signs_(signs.begin(), signs.end()), allowance_(allowance) {
    // A second ending that opens a repeat is simply the start of the next passage.
    for (RepeatSigns& bar : signs_) {
      if (bar.opens && (bar.endings & 1) == 0) bar.endings = 0;
    }
  }

  std::vector<std::size_t> unfold() && {
    for (std::size_t at = 0; at < signs_.size();) {
      const Bars passage = next_passage(at);
      const std::vector<Bars> brackets = brackets_from(passage.end);
      at = brackets.empty() ? passage.end : brackets.back().end;
      play_passage(passage, brackets);
      jump_from({passage.begin, at});
    }
    return std::move(order_);
  }

 private:
  /// What is repeated as one, up to its endings; or else bars that are played once.
  Bars next_passage(std::size_t begin) const {
    const bool opened = signs_[begin].opens;
    std::size_t end = begin;
    while (end < signs_.size() && signs_[end].endings == 0) {
      const RepeatSigns& bar = signs_[end++];
      if (bar.times > 0 || bar.da_capo || bar.dal_segno || (bar.ends_section && !opened)) break;
      if (end < signs_.size() && (signs_[end].opens || signs_[end].movement)) break;
    }
    return {begin, end};
  }

  /// The endings that follow one another from `at`. Each is for passes of its own.
  std::vector<Bars> brackets_from(std::size_t at) const {
    std::vector<Bars> brackets;
    std::uint32_t seen = 0;
    while (at < signs_.size() && signs_[at].endings != 0 && (signs_[at].endings & seen) == 0) {
      seen |= signs_[at].endings;
      brackets.push_back({at, bracket_end(at)});
      at = brackets.back().end;
    }
    // A last ending whose end is not marked is as long as the first.
    if (brackets.size() > 1 && !signs_[at - 1].ends_bracket) {
      brackets.back().end = std::min(at, brackets.back().begin + brackets[0].end - brackets[0].begin);
    }
    return brackets;
  }

  /// A first ending is often drawn over only its first bars, so it lasts until its repeat sign.
  std::size_t bracket_end(std::size_t begin) const {
    const bool first = (signs_[begin].endings & 1) != 0;
    std::optional<std::size_t> drawn_end;
    for (std::size_t end = begin + 1;; ++end) {
      const RepeatSigns& bar = signs_[end - 1];
      if (bar.times > 0 || (bar.ends_bracket && !first)) return end;
      if (bar.ends_bracket && !drawn_end) drawn_end = end;
      if (end == signs_.size() || signs_[end].opens || signs_[end].movement) return drawn_end.value_or(end);
      if (signs_[end].endings != 0) return end;
    }
  }

  void play_passage(Bars passage, const std::vector<Bars>& brackets) {
    int passes = passage.end > passage.begin ? signs_[passage.end - 1].times : 1;
    bool repeats = passes > 1;
    for (const Bars bracket : brackets) {
      const int times = signs_[bracket.end - 1].times;
      const int highest = int(std::bit_width(signs_[bracket.begin].endings));
      // A lone ending is left out on one more pass.
      passes = std::max({passes, times, highest + (brackets.size() == 1 && times > 0)});
      repeats = repeats || times > 0 || (brackets.size() > 1 && !has_jump(bracket) && highest == 1);
    }
    if (!repeats) {
      play(passage);
      // With no repeat sign, the later endings are for the return after a jump.
      if (!brackets.empty()) play(brackets.front());
      if (brackets.size() > 1) after_jump_ = brackets.back();
      return;
    }
    allowance_.spend(std::size_t(passes));
    for (int pass = 0; pass < passes; ++pass) {
      play(passage);
      for (const Bars bracket : brackets) {
        if (pass < 32 && (signs_[bracket.begin].endings >> pass & 1) != 0) play(bracket);
      }
    }
  }

  bool has_jump(Bars bars) const {
    return find(bars, &RepeatSigns::da_capo) || find(bars, &RepeatSigns::dal_segno);
  }

  /// The last of `bars` that has `sign`.
  std::optional<std::size_t> find(Bars bars, bool RepeatSigns::*sign) const {
    for (std::size_t at = bars.end; at-- > bars.begin;) {
      if (signs_[at].*sign) return at;
    }
    return std::nullopt;
  }

  void jump_from(Bars played) {
    if (has_jump(played)) {
      allowance_.spend(played.end);  // the searches below
      if (const auto target = jump_target(played)) play_again({*target, played.end});
      last_jump_ = played.end;
    }
    play(after_jump_);
    after_jump_ = {};
  }

  std::optional<std::size_t> jump_target(Bars played) const {
    if (find(played, &RepeatSigns::dal_segno)) return find({0, played.end}, &RepeatSigns::segno);
    // A trio may look like a movement of its own, but the minuet's Fine lies before it.
    const auto fine = find({last_jump_, played.end}, &RepeatSigns::fine);
    return find({0, fine ? *fine + 1 : played.end}, &RepeatSigns::movement).value_or(0);
  }

  /// Once through with the last endings, as far as a Fine or the leap to the coda. The coda follows the jump.
  void play_again(Bars bars) {
    for (std::size_t at = bars.begin; at < bars.end;) {
      const std::vector<Bars> brackets = brackets_from(at);
      Bars next = brackets.empty() ? Bars{at, at + 1} : brackets.back();
      at = next.end;
      if (brackets.size() == 1 && signs_[next.end - 1].times > 0) continue;
      if (next.begin == after_jump_.begin && next.end == after_jump_.end) return;
      for (std::size_t bar = next.begin; bar < next.end; ++bar) {
        play({bar, bar + 1});
        if (signs_[bar].fine || signs_[bar].to_coda) return;
      }
    }
  }

  void play(Bars bars) {
    allowance_.spend(bars.end - bars.begin);
    for (std::size_t bar = bars.begin; bar < bars.end; ++bar) order_.push_back(bar);
  }

  std::vector<RepeatSigns> signs_;
  Allowance& allowance_;
  std::vector<std::size_t> order_;
  std::size_t last_jump_ = 0;
  Bars after_jump_;
};

}  // namespace

std::uint32_t ending_passes(std::string_view numbers) {
  std::uint32_t passes = 0;
  for (Cursor cursor(numbers); !cursor.done();) {
    const auto first = cursor.digits();
    if (!first) {
      cursor.take();
      continue;
    }
    const double last = cursor.skip("-") ? cursor.digits().value_or(*first) : *first;
    for (double pass = std::max(*first, 1.0); pass <= std::min(last, 32.0); ++pass) {
      passes |= 1U << int(pass - 1);
    }
  }
  return passes;
}

void read_jump_words(std::string_view words, RepeatSigns& signs) {
  std::string letters;
  for (const char letter : words) {
    if (is_letter(letter)) letters += char(letter | 0x20);
  }
  const auto begins = [&](std::string_view dotted, std::string_view spelled) {
    const bool short_form = letters == dotted || letters.starts_with(std::string(dotted) + "al");
    return letters.starts_with(spelled) || (short_form && words.find('/') == std::string_view::npos);
  };
  signs.da_capo |= begins("dc", "dacapo");
  signs.dal_segno |= begins("ds", "dalsegno");
  signs.fine |= letters == "fine";
  signs.to_coda |= letters == "tocoda" || letters == "dacoda";
}

std::vector<std::size_t> playing_order(std::span<const RepeatSigns> bars, Allowance& allowance) {
  return Unfolder(bars, allowance).unfold();
}

}  // namespace tarrean
