#include "model/score/abc/perform_voices.h"

#include <algorithm>

namespace tarrean {
namespace {

using Order = std::vector<std::size_t>;

/// Stands for the music before the first label, or for all of it.
constexpr char opening = 0;

/// Under a dance tune, "D.C." with no Fine only says to go round as often as the dance needs.
void drop_endless_jumps(std::vector<WrittenBar>& bars) {
  if (std::ranges::any_of(bars, [](const WrittenBar& bar) { return bar.signs.fine || bar.signs.to_coda; }))
    return;
  for (WrittenBar& bar : bars) bar.signs.da_capo = bar.signs.dal_segno = false;
}

/// Repeat signs are often written in the top voice alone.
void share_signs(std::vector<AbcVoice>& voices) {
  for (AbcVoice& voice : voices) {
    drop_endless_jumps(voice.bars);
    const auto& top = voices[0].bars;
    const auto repeats = [](const WrittenBar& bar) { return bar.signs.times > 0 || bar.signs.fine; };
    if (voice.bars.size() != top.size() || std::ranges::none_of(top, repeats)) continue;
    for (std::size_t i = 0; i < top.size(); ++i) voice.bars[i].signs = top[i].signs;
  }
}

/// Adds one labelled part to a voice's order, and returns how long it lasts.
double play_part(const AbcVoice& voice, char label, std::size_t written, Allowance& allowance, Order& order) {
  if (label != opening && !voice.labels.contains(label)) return 0;
  const std::size_t begin = label == opening ? 0 : voice.labels.at(label);
  std::size_t end = written;
  for (const auto& [other, first] : voice.labels) {
    if (first > begin || (first == begin && other > label)) end = std::min(end, first);
  }
  double length = 0;
  for (const std::size_t bar : playing_order(std::span(voice.bars).subspan(begin, end - begin), allowance)) {
    order.push_back(begin + bar);
    length += voice.bars[begin + bar].length;
  }
  return length;
}

std::vector<Order> orders_of(std::vector<AbcVoice>& voices, std::string_view part_order,
                             Allowance& allowance) {
  std::vector<Order> orders(voices.size());
  std::vector<std::size_t> written;
  for (const AbcVoice& voice : voices) written.push_back(voice.bars.size());
  std::vector<double> lengths(voices.size());
  const std::string labels = opening + std::string(part_order);
  for (const char label : labels) {
    allowance.spend(voices.size());
    for (std::size_t i = 0; i < voices.size(); ++i)
      lengths[i] = play_part(voices[i], label, written[i], allowance, orders[i]);
    // A voice that is short of a part, or absent from it, waits for the others.
    const double longest = std::ranges::max(lengths);
    for (std::size_t i = 0; i < voices.size() && !part_order.empty(); ++i) {
      if (lengths[i] > longest - 1e-6) continue;
      orders[i].push_back(voices[i].bars.size());
      voices[i].bars.push_back({longest - lengths[i], voices[i].settings.metre.value_or(Metre{})});
    }
  }
  return orders;
}

double end_of(const std::vector<Score::Bar>& bars) {
  return bars.empty() ? 0 : bars.back().onset + bars.back().length;
}

}  // namespace

Score perform_voices(std::vector<AbcVoice>& voices, std::string_view part_order, Allowance& allowance) {
  Score score;
  if (voices.empty()) return score;
  for (AbcVoice& voice : voices) voice.end_bar();
  const auto labelled = [&](char label) { return voices[0].labels.contains(label); };
  if (!std::ranges::all_of(part_order, labelled)) {
    part_order = {};
    for (AbcVoice& voice : voices) voice.labels.clear();
  }
  share_signs(voices);
  const std::vector<Order> orders = orders_of(voices, part_order, allowance);
  for (std::size_t i = 0; i < voices.size(); ++i) {
    const std::size_t first_note = score.notes.size();
    apply_dynamics(voices[i].bars);
    std::vector<Score::Bar> bars = perform(voices[i].bars, orders[i], allowance, score);
    if (end_of(bars) > end_of(score.bars) + 1e-6) score.bars = std::move(bars);
    if (score.notes.size() == first_note) continue;
    for (Score::Note& note : std::span(score.notes).subspan(first_note)) note.part = int(score.parts.size());
    score.parts.push_back(voices[i].settings.part);
  }
  return score;
}

}  // namespace tarrean
