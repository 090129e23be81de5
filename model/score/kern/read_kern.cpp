#include "model/score/kern/read_kern.h"

#include <optional>

#include "base/text.h"
#include "model/score/kern/segment.h"
#include "model/score/written/lines.h"

namespace tarrean {
namespace {

/// Several tabs count as one, as in files whose columns were lined up.
void split_columns(std::string_view line, std::vector<std::string_view>& tokens) {
  tokens.clear();
  for (Cursor cursor(line); !cursor.done();) {
    if (const std::string_view token = trimmed(cursor.until('\t')); !token.empty()) tokens.push_back(token);
    check_parts(tokens.size());
  }
}

}  // namespace

std::vector<Score> read_kern(std::string_view bytes, Allowance& allowance) {
  std::vector<Score> scores;
  std::optional<KernSegment> segment;
  std::vector<std::string_view> tokens;
  std::string_view title;
  const auto finish = [&] {
    Score score = std::move(*segment).score();
    segment.reset();
    if (score.parts.empty()) return;
    score.title = title;
    title = {};
    scores.push_back(std::move(score));
  };
  for_each_line(bytes, [&](std::string_view line) {
    line = trimmed(line);
    if (Cursor cursor(line); cursor.skip("!!!OTL") && title.empty()) {
      cursor.until(':');
      title = trimmed(cursor.rest());
    }
    if (line.empty() || line.starts_with('!')) return;
    if (!segment && !line.starts_with("**")) {
      throw UserError("\"{:.40}\" stands outside the spines; begin them with **kern, or a comment with !!",
                      line);
    }
    split_columns(line, tokens);
    if (!segment) segment.emplace(tokens.size(), allowance);
    segment->read(tokens);
    if (segment->ended()) finish();
  });
  if (segment) throw UserError("the file is cut short: its spines do not end with *-");
  if (scores.empty()) throw UserError("there is no **kern spine");
  // Reference records may also follow the music.
  if (scores.back().title.empty()) scores.back().title = title;
  return scores;
}

}  // namespace tarrean
