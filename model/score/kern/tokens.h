#pragma once

#include <optional>
#include <string_view>

namespace tarrean {

/// One note or rest of a **kern token. A chord has several, with spaces between.
struct KernNote {
  std::optional<double> duration;  // quarters; a chord's later notes may leave it out
  std::optional<int> pitch;
  bool grace = false;
  bool tied_on = false;
  bool tied_back = false;
};

KernNote parse_kern_note(std::string_view text);

/// The velocity that a **dynam token such as "pp <" sets.
std::optional<int> kern_velocity(std::string_view token);

/// The General MIDI program for an instrument code such as "violn".
std::optional<int> kern_program(std::string_view code);

}  // namespace tarrean
