#include "runtime/outputs/takes/take_output.h"

#include "base/platform/unused_name.h"
#include "base/text.h"
#include "base/toml_entry.h"
#include "runtime/outputs/takes/recorder.h"

namespace tarrean {

std::optional<OutputSettings> read_take_output(const Entry& table, std::span<const VoiceSettings>) {
  table.allow_only({"record", "every", "keep"});
  const Entry record = table.need("record", "\"takes/hall.mid\"");
  const std::filesystem::path series = record.path();
  if (lower_case(series.extension().string()) != ".mid") throw record.error("the name should end in .mid");
  Duration every = std::chrono::hours(1);
  std::size_t keep = 48;
  if (const auto entry = table.find("every")) every = entry->duration({1, 48 * 3600});
  if (const auto entry = table.find("keep")) keep = entry->whole_number({1, 10'000});
  return OutputSettings{.open =
                            [=](const OutputContext&) {
                              return std::make_shared<Recorder>("", Recorder::rolling(series, every, keep));
                            },
                        .describe =
                            [=] {
                              return fmt::format("takes of {} s like {}, the last {} kept", to_seconds(every),
                                                 series.string(), keep);
                            }};
}

OutputSettings single_take(std::string name, const std::filesystem::path& file, bool goes_on) {
  Recorder::Rotation rotation;
  if (goes_on) rotation.begin_file = [file] { return claim_unused_name(file); };
  return {.name = std::move(name), .device = file, .open = [=](const OutputContext&) {
            return std::make_shared<Recorder>(file, rotation);
          }};
}

}  // namespace tarrean
