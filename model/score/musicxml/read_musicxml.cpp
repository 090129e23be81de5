#include "model/score/musicxml/read_musicxml.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "model/score/musicxml/document.h"
#include "model/score/musicxml/part_reader.h"

namespace tarrean {
namespace {

struct Measure {
  std::string_view number;
  pugi::xml_node music;
};

struct PartNodes {
  std::string_view id;
  std::vector<Measure> measures;
};

std::vector<PartNodes> partwise_parts(pugi::xml_node root) {
  std::vector<PartNodes> parts;
  for (const pugi::xml_node part : root.children("part")) {
    parts.push_back({part.attribute("id").value()});
    check_parts(parts.size());
    for (const pugi::xml_node measure : part.children("measure")) {
      parts.back().measures.push_back({measure.attribute("number").value(), measure});
    }
  }
  return parts;
}

std::vector<PartNodes> timewise_parts(pugi::xml_node root) {
  std::vector<PartNodes> parts;
  std::map<std::string_view, std::size_t> indices;
  for (const pugi::xml_node measure : root.children("measure")) {
    for (const pugi::xml_node part : measure.children("part")) {
      const auto [index, is_new] = indices.emplace(part.attribute("id").value(), parts.size());
      if (is_new) parts.push_back({index->first});
      check_parts(parts.size());
      parts[index->second].measures.push_back({measure.attribute("number").value(), part});
    }
  }
  return parts;
}

std::vector<PartNodes> parts_of(pugi::xml_node root) {
  const std::string_view name = root.name();
  if (name == "score-partwise") return partwise_parts(root);
  if (name == "score-timewise") return timewise_parts(root);
  throw UserError("not a MusicXML score: it holds <{:.40}>, not <score-partwise> or <score-timewise>", name);
}

Score::Part read_part(pugi::xml_node listing, const PartNodes& part, int index,
                      std::vector<WrittenBar>& bars) {
  PartReader reader(listing, index, bars);
  for (std::size_t bar = 0; bar < part.measures.size(); ++bar) {
    try {
      reader.read_measure(part.measures[bar].music, bar);
    } catch (const UserError& error) {
      throw UserError("part {}, measure {:.40}: {}", index + 1, part.measures[bar].number, error.what());
    }
  }
  return reader.part();
}

/// An empty measure is a full bar's rest, and one that misses its metre by a rounding is full too.
void settle_length(WrittenBar& bar) {
  const double full = bar.metre.quarters();
  if (bar.length == 0 || (bar.length < full && bar.length > full - 0.02)) bar.length = full;
  const auto beyond = [&](const WrittenBar::Note& note) { return note.onset >= full; };
  if (bar.length > full && bar.length < full + 0.02 && std::ranges::none_of(bar.notes, beyond))
    bar.length = full;
}

/// A movement begins where the measures are counted from the start again, or after a final barline.
void mark_movements(const PartNodes& part, std::vector<WrittenBar>& bars) {
  for (std::size_t bar = 1; bar < part.measures.size(); ++bar) {
    const auto number = parse_number(part.measures[bar].number);
    const auto before = parse_number(part.measures[bar - 1].number);
    const RepeatSigns& signs = bars[bar - 1].signs;
    bars[bar].signs.movement = (number && before && *number <= 1 && *before > 1) ||
                               (signs.ends_section && !signs.fine && !signs.ends_bracket);
  }
}

}  // namespace

std::vector<Score> read_musicxml(std::string_view bytes, Allowance& allowance) {
  const pugi::xml_document document = load_musicxml(bytes);
  const pugi::xml_node root = document.document_element();
  const std::vector<PartNodes> parts = parts_of(root);
  std::size_t bar_count = 0;
  for (const PartNodes& part : parts) bar_count = std::max(bar_count, part.measures.size());
  allowance.spend(bar_count);
  std::vector<WrittenBar> bars(bar_count);

  std::vector<Score> scores(1);
  Score& score = scores[0];
  score.title = trimmed(root.child_value("movement-title"));
  if (score.title.empty()) score.title = trimmed(root.child("work").child_value("work-title"));
  std::map<std::string_view, pugi::xml_node> listings;
  for (const pugi::xml_node listing : root.child("part-list").children("score-part")) {
    listings.emplace(listing.attribute("id").value(), listing);
  }
  for (const PartNodes& part : parts) {
    const pugi::xml_node listing = std::exchange(listings[part.id], {});
    score.parts.push_back(read_part(listing, part, int(score.parts.size()), bars));
  }
  for (WrittenBar& bar : bars) settle_length(bar);
  if (!parts.empty()) mark_movements(parts[0], bars);
  apply_dynamics(bars);
  score.bars = perform(bars, playing_order(bars, allowance), allowance, score);
  return scores;
}

}  // namespace tarrean
