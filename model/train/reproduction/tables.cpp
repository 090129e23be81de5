#include "model/train/reproduction/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/measure/text_table.h"
#include "model/quality/copying.h"

namespace tarrean {
namespace {

using Results = std::span<const VariantResult>;
using Means = std::array<Estimate, metric_count>;

std::string shown(Estimate estimate, int places) {
  return fmt::format("{:.{}f} ± {:.{}f}", estimate.value, places, estimate.margin, places);
}

int places_of(std::size_t metric) { return metric == 0 ? 2 : 4; }
std::string shown(double value, std::size_t metric) {
  return fmt::format("{:.{}f}", value, places_of(metric));
}

template <class Cell>
TableRow metric_row(std::string_view name, Cell cell) {
  TableRow row{std::string(name)};
  for (std::size_t metric = 0; metric < metric_count; ++metric) row.emplace_back(cell(metric));
  return row;
}

TableRow metric_heading() {
  return metric_row("Model", [](std::size_t metric) { return metric_names[metric]; });
}

double published_distance(const Variant& variant, std::size_t metric) {
  return std::abs(variant.published.value()[metric] - published_real[metric]);
}

/// The margin is the sampling error of both sides.
Estimate distance_between(Estimate a, Estimate b) {
  return {std::abs(a.value - b.value), std::hypot(a.margin, b.margin)};
}

std::string training_table(const SongSet& songs, Results results) {
  std::vector<double> notes;
  for (const Song& song : songs.of[test]) notes.push_back(double(song.notes.size()));
  const auto tarrean =
      std::ranges::find(results, tarrean_variant.name, [](auto& result) { return result.variant.name; });
  const VariantResult& yardstick = tarrean == results.end() ? results.back() : *tarrean;
  std::vector<TableRow> rows{{"Model", "Paper, days", "Ours, seconds", "Weights", "Held-out bits a note",
                              fmt::format("Less {}'s", yardstick.variant.name)}};
  for (const auto& [variant, outcome, metrics] : results) {
    std::vector<double> more = outcome.test_bits;
    for (std::size_t i = 0; i < more.size(); ++i) more[i] -= yardstick.outcome.test_bits[i];
    rows.push_back({std::string(variant.name),
                    variant.published_days > 0 ? fmt::format("{:.2f}", variant.published_days) : "",
                    fmt::format("{:.0f}", outcome.training_seconds), std::to_string(outcome.weights),
                    shown(ratio_of_sums(outcome.test_bits, notes), 3),
                    &outcome == &yardstick.outcome ? "" : shown(ratio_of_sums(more, notes), 3)});
  }
  return markdown_table(rows);
}

std::string means_table(const Means& real, Results results) {
  std::vector<TableRow> rows{metric_heading()};
  const auto add = [&](std::string_view name, const Means& ours, const std::optional<Metrics>& published) {
    rows.push_back(metric_row(name, [&](std::size_t m) { return shown(ours[m].value, m); }));
    rows.push_back(metric_row("  ±", [&](std::size_t m) { return shown(ours[m].margin, m); }));
    if (published)
      rows.push_back(metric_row("  paper", [&](std::size_t m) { return shown((*published)[m], m); }));
  };
  add("Real data", real, published_real);
  for (const VariantResult& result : results)
    add(result.variant.name, mean_metrics(result.metrics), result.variant.published);
  return markdown_table(rows);
}

std::string distances_table(const Means& real, Results results) {
  std::vector<TableRow> rows{metric_heading()};
  for (const VariantResult& result : results) {
    const Means means = mean_metrics(result.metrics);
    rows.push_back(metric_row(result.variant.name, [&](std::size_t m) {
      const Estimate distance = distance_between(means[m], real[m]);
      return shown(distance.value, m) + (distance.value > distance.margin ? "*" : "");
    }));
    if (!result.variant.published) continue;
    rows.push_back(metric_row(
        "  paper", [&](std::size_t m) { return shown(published_distance(result.variant, m), m); }));
  }
  return markdown_table(rows);
}

std::string target_table(const Means& real, Results results) {
  const auto half = [](std::size_t m) { return published_distance(tarrean_variant, m) / 2; };
  std::vector<TableRow> rows{
      metric_heading(), metric_row("Half the paper's", [&](std::size_t m) { return shown(half(m), m); })};
  for (const VariantResult& result : results) {
    const Means means = mean_metrics(result.metrics);
    rows.push_back(metric_row(result.variant.name, [&](std::size_t m) {
      const auto [distance, margin] = distance_between(means[m], real[m]);
      return distance <= half(m) ? "half" : distance <= margin ? "error" : "MISSED";
    }));
  }
  return markdown_table(rows);
}

std::string copying_table(const SongSet& songs, Results results) {
  std::vector<std::span<const GridNote>> known;
  for (const Song& song : songs.of[training]) known.emplace_back(song.notes);
  const CopyFinder finder(known);
  std::vector<TableRow> rows{
      {"Songs", "Count", "Notes a song", "Longest run, mean", "Longest of all", "Half or more copied"}};
  const auto add = [&](std::string_view name, std::span<const Song> some) {
    std::vector<double> runs, lengths;
    int copied = 0;
    for (const Song& song : some) {
      runs.push_back(finder.longest_copy(song.notes));
      lengths.push_back(double(song.notes.size()));
      copied += 2 * runs.back() >= lengths.back();
    }
    rows.push_back({std::string(name), std::to_string(some.size()), shown(mean_of(lengths), 1),
                    shown(mean_of(runs), 1), fmt::format("{}", quantile(runs, 1)),
                    fmt::format("{:.1f}%", 100.0 * copied / double(some.size()))});
  };
  std::vector<Song> held_out = songs.of[validation];
  held_out.insert(held_out.end(), songs.of[test].begin(), songs.of[test].end());
  add("Real, held out", held_out);
  for (const VariantResult& result : results) add(result.variant.name, result.outcome.songs);
  return markdown_table(rows);
}

}  // namespace

std::string paper_tables(const SongSet& songs, std::span<const Metrics> real, Results results) {
  const Means means = mean_metrics(real);
  return fmt::format(
      "Table 2. Training time, and loss on {} test songs. ± is a 95% interval over songs.\n\n{}\n"
      "Table 3. Means of the metrics, over {} real songs and those of each model.\n\n{}\n"
      "Table 4. Distances from the real data. * marks those beyond sampling error.\n\n{}\n"
      "Target: at most half of the paper's TARREAN row in Table 4, or within sampling error.\n\n{}\n"
      "Copying: runs of notes whose intervals and rhythm a training song has too, in any key.\n\n{}",
      songs.of[test].size(), training_table(songs, results), real.size(), means_table(means, results),
      distances_table(means, results), target_table(means, results), copying_table(songs, results));
}

}  // namespace tarrean
