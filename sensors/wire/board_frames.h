#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/wire/message.h"

namespace tarrean {

/// The lines of our own firmware: a banner that names the channels, then numbered samples.
///
///     #tarrean 1 rate=125 pulse,eda*HH
///     $17,512,300*HH
class BoardFrames {
 public:
  /// Whether `line` is meant as one of ours, be it whole or not. Once a banner has come, all lines are.
  bool claims(std::string_view line) const;

  /// A banner gives no message.
  std::optional<Message> decode(std::string_view line);

  /// The cable was plugged in anew. The banner is kept, as the next one may be 5 s away.
  void restart();

 private:
  std::optional<Message> read_banner(std::string_view body);
  Message read_sample(std::string_view body);

  double rate_ = 0;
  std::vector<std::string> channels_;
  bool speaking_ = false;  // a whole frame has come since the restart
  std::optional<std::uint16_t> last_number_;
};

}  // namespace tarrean
