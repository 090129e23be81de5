#include "runtime/outputs/visits/visit_settings.h"

#include "base/duration.h"
#include "base/platform/state_folder.h"
#include "base/size.h"
#include "runtime/core/tables/tables.h"
#include "runtime/outputs/sound/mp3_file.h"

namespace tarrean {

VisitSettings read_visits(const Entry& table, PerformanceSettings& performance) {
  constexpr std::size_t longest_title = 200;
  table.allow_only({"keep", "gap", "longest", "show", "title", "folder", "limit"});
  read_visit_rules(table, performance);
  VisitSettings visits;
  if (const auto keep = table.find("keep")) visits.keep = keep->duration({1, 366 * 24 * 3600});
  if (const auto show = table.find("show")) visits.show = show->duration({1, 600});
  if (const auto title = table.find("title"); title && (visits.title = title->text()).size() > longest_title)
    throw title->error("past the limit of {} bytes", longest_title);
  if (const auto limit = table.find("limit")) {
    visits.most_bytes = limit->parsed(parse_size);
    const double least = 2 * to_seconds(performance.presence->visits->longest) * Mp3File::bytes_a_second;
    if (double(visits.most_bytes) < least)
      throw limit->error("two of the longest visits need {:.3g} MB: allow that, or shorten `longest`",
                         least / 1e6);
  }
  const auto folder = table.find("folder");
  if (folder && folder->text().empty()) throw folder->error("name a folder, or remove this line");
  if (!folder && !state_folder()) throw table.error("there is no home folder to keep them in: set `folder`");
  visits.folder = absolute(folder ? folder->path() : *state_folder() / "visits").lexically_normal();
  return visits;
}

std::string describe(const VisitSettings& visits, const VisitRules& rules) {
  return fmt::format(
      "visits: each ends {:g} s after its last sign of life, or at {}; its music is kept for {} in {}, up to "
      "{:g} MB in all\n",
      to_seconds(rules.gap), clock_face(rules.longest), clock_face(visits.keep), visits.folder.string(),
      double(visits.most_bytes) / 1e6);
}

}  // namespace tarrean
