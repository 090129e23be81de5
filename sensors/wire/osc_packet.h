#pragma once

#include <string_view>
#include <vector>

#include "sensors/wire/message.h"

namespace tarrean {

/// The messages of one datagram, in order, with a faulty message for each part that cannot be read.
/// Time tags are passed over: a phone's clock is not ours.
std::vector<Message> decode_osc_packet(std::string_view packet);

}  // namespace tarrean
