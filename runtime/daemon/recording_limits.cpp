#include "runtime/daemon/recording_limits.h"

#include "base/size.h"

namespace tarrean {

RecordingLimits read_recording_limits(const Entry& table) {
  table.allow_only({"limit", "rolling"});
  RecordingLimits limits;
  if (const auto limit = table.find("limit")) limits.most_bytes = limit->parsed(parse_size);
  if (const auto rolling = table.find("rolling")) limits.rolling = rolling->flag();
  return limits;
}

}  // namespace tarrean
