#pragma once

#include <string_view>

#include "sensors/live/source_settings.h"
#include "sensors/profile/channel_reader.h"
#include "sensors/profile/profile.h"

namespace tarrean {

/// What an input's `kind`, `channel`, `address`, `columns` and `rate` choose from its profile, or describe
/// without one. Throws UserError, which starts with `origin`.
ChannelChoice select_channels(const SourceSettings& settings, const Profile& profile,
                              std::string_view origin);

}  // namespace tarrean
