#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sensors/profile/group_by.h"
#include "sensors/signal.h"

namespace tarrean {

/// An [input.NAME] table that names a live device. The members from `kind` on are its keys, as the user
/// typed them; an empty one was not given.
struct SourceSettings {
  std::string name;              // NAME
  std::string origin;            // "show.toml:12", which starts every message about this table
  std::filesystem::path folder;  // where a relative `profile` or `serial` path starts

  std::optional<Kind> kind;          // a profile or a Bluetooth strap supplies a default
  std::string osc;                   // "127.0.0.1:9000", or "9000" for that port on loopback
  std::string address;               // "/hr"
  std::string serial;                // a path, "usb:2341:0043", or a word of the USB product's name
  std::optional<int> baud;           // 115200, or the profile's
  std::string bluetooth;             // a strap's address, or a part of its name
  std::string profile;               // "sensors2osc", or the path of a .toml file
  std::string channel;               // which of the profile's channels; default: the first of this kind
  std::vector<std::string> columns;  // which values of a message or line: labels, or numbers from 1
  std::optional<double> rate;        // samples a second, where a sender packs several into one message
  std::optional<GroupBy> group;      // {id} in the `address` makes one too
};

/// The kind that the input will deliver. Opens no device. Throws UserError, naming origin and cure.
Kind check_source(const SourceSettings& settings);

/// Checks each, and that those which share a port or a board agree about it.
void check_sources(std::span<const SourceSettings> settings);

}  // namespace tarrean
