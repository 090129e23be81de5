#pragma once

#include <string>

#include "runtime/library/hosted_sound.h"

// Events as bytes, from the worker that composes to the audio worklet. The two run the same module and share
// no memory, so an instrument goes by its name, and a user's with its text.

namespace tarrean {

void pack_sound(const Event& event, std::string& packet);
void play_packet(std::string_view packet, HostedSound& sound);

}  // namespace tarrean
