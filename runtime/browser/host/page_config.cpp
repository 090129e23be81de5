#include "runtime/browser/host/page_config.h"

#include <algorithm>

#include "base/duration.h"
#include "base/text.h"
#include "runtime/browser/host/page_files.h"
#include "runtime/core/tables/tables.h"
#include "sensors/live/select_channels.h"
#include "sensors/live/source_table.h"

namespace tarrean {
namespace {

void leave_aside(const Entry& table, std::span<const std::string_view> used, std::string_view prefix,
                 PageConfig& config) {
  for (const Entry& member : table.members()) {
    if (std::ranges::count(used, member.key()) == 0)
      config.left_aside.push_back(fmt::format("{}{}", prefix, member.key()));
  }
}

/// The daemon takes it from the device, where none is written.
Kind kind_of(const Entry& table) {
  if (table.find("kind")) return Kind(table.find("kind")->choice(kind_names));
  if (const auto midi = table.find("midi");
      midi && lower_case(midi->text()).find(".note") != std::string::npos)
    return Kind::onset;
  if (table.find("midi") || table.find("mqtt")) return Kind::value;
  const SourceSettings source = read_source(table);
  const std::string name = source.profile.empty() && !source.serial.empty() ? "arduino" : source.profile;
  const Profile profile = name.empty() ? Profile() : find_profile(name, {}, table.origin());
  return select_channels(source, profile, fmt::format("{}: input.{}", table.origin(), table.key())).kind;
}

InputSettings read_page_input(const Entry& table, PageConfig& config) {
  if (!table.is_table()) throw table.error("an input needs a name: begin it with [input.NAME]");
  leave_aside(table, {{"kind", "hold", "simulate"}}, fmt::format("input.{}.", table.key()), config);
  InputSettings input{.kind = kind_of(table)};
  if (const auto hold = table.find("hold")) input.watch.hold = read_hold(*hold);
  if (const auto simulate = table.find("simulate")) input.simulate = simulate->flag();
  if (const auto strap = strap_channels(input.kind)) input.watch.silence = strap->timeout;
  if (input.kind == Kind::value) input.watch.silence = longest_duration;  // a slider speaks only when moved
  const auto address = table.find("address");
  if (table.find("group") || table.find("join") ||
      (address && address->text().find("{id}") != std::string::npos))
    input.group.emplace();
  return input;
}

void read_outputs(const Entry& root, PageConfig& config) {
  bool has_midi = false;
  for (const Entry& table : root.find("output") ? root.find("output")->members() : std::vector<Entry>()) {
    if (table.find("midi") && !std::exchange(has_midi, true)) {
      config.midi = read_routing(table, config.settings.voices);
    } else if (!table.find("synth") || table.members().size() > 1) {
      config.left_aside.push_back("output." + table.key());
    }
  }
}

void choose_simulated(std::vector<InputSettings>& inputs, StandIn stand_in) {
  const bool any_asks = std::ranges::any_of(inputs, &InputSettings::simulate);
  for (InputSettings& input : inputs) {
    input.simulate = stand_in != StandIn::nobody && !input.expression && (input.simulate || !any_asks);
    input.simulated_person_rests = stand_in == StandIn::resting;
    // An input that is written alike lives on through a change, even if its simulated person has left.
    static int calls = 0;
    if (input.simulate) input.written += fmt::format("\n# simulated {}", ++calls);
  }
}

}  // namespace

PageConfig read_page_config(std::string_view text, const std::string& file, StandIn stand_in) {
  if (text.size() > Entry::largest_text) throw UserError("{:.200} is larger than the limit of 1 MiB", file);
  const Entry root = Entry::parse(text, file);
  PageConfig config;
  const auto no_theme = [&](const std::filesystem::path&) {
    config.left_aside.emplace_back("music.theme");
    return nullptr;
  };
  const FileReaders files{page_files::has_model, page_files::style, no_theme, page_files::text};
  config.settings =
      read_performance(root, files, [&](const Entry& table) { return read_page_input(table, config); });
  config.settings.files.reset();  // they refer to this call's variables
  for (const auto& [name, style] : page_files::styles()) {
    const std::size_t mark = name.rfind('#');
    const bool is_first_again = mark != name.npos && page_files::has_model(name.substr(0, mark)) &&
                                page_files::style(name.substr(0, mark)) == style;
    if (!is_first_again) config.settings.styles.emplace(name, style);
  }
  choose_simulated(config.settings.inputs, stand_in);
  read_outputs(root, config);
  std::vector<std::string_view> used(performance_tables.begin(), performance_tables.end());
  used.emplace_back("output");
  leave_aside(root, used, "", config);
  return config;
}

std::optional<ChannelChoice> strap_channels(Kind kind) {
  if (kind != Kind::heart_rate && kind != Kind::rr) return std::nullopt;
  return select_channels({.kind = kind, .bluetooth = "strap"}, {}, "");
}

}  // namespace tarrean
