#include "model/score/kern/read_kern.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "model/score/kern/segment.h"
#include "model/score/written/lines.h"

namespace tarrean {
namespace {

/// An empty column is a null token if the spines need it; otherwise its tab only lined the columns up.
void split_columns(std::string_view line, std::size_t spines, std::vector<std::string_view>& tokens) {
  const bool keep_empty = std::size_t(std::ranges::count(line, '\t')) + 1 == spines;
  tokens.clear();
  for (Cursor cursor(line); !cursor.done();) {
    const std::string_view token = trimmed(cursor.until('\t'));
    if (!token.empty() || keep_empty) tokens.push_back(token.empty() ? "." : token);
    check_parts(tokens.size());
  }
  if (keep_empty) tokens.resize(spines, ".");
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
    if (score.parts.empty() && score.bars.empty()) return;
    score.title = title;
    title = {};
    scores.push_back(std::move(score));
  };
  for_each_line(bytes, [&](std::string_view columns) {
    const std::string_view line = trimmed(columns);
    if (Cursor cursor(line); cursor.skip("!!!OTL") && title.empty()) {
      cursor.until(':');
      title = trimmed(cursor.rest());
    }
    if (line.empty() || line.starts_with('!')) return;
    if (!segment && !line.starts_with("**")) {
      throw UserError("\"{:.40}\" stands outside the spines; begin them with **kern, or a comment with !!",
                      line);
    }
    split_columns(columns, segment ? segment->open_spines() : 0, tokens);
    if (!segment) segment.emplace(tokens.size(), allowance);
    segment->read(tokens);
    if (segment->open_spines() == 0) finish();
  });
  if (segment) throw UserError("the file is cut short: its spines do not end with *-");
  if (scores.empty()) throw UserError("there is no **kern spine");
  // Reference records may also follow the music.
  if (scores.back().title.empty()) scores.back().title = title;
  return scores;
}

}  // namespace tarrean
