#pragma once

#include <optional>

#include "sensors/profile/channel.h"
#include "sensors/profile/group_by.h"

namespace tarrean {

/// Says whose a message is.
class Membership {
 public:
  /// Nothing if these make no group. Throws UserError, which starts with `origin`.
  static std::optional<Membership> of(const std::string& address, std::optional<GroupBy> by,
                                      std::string_view origin);

  /// The `address` with * in the place of {id}.
  const std::string& wildcard() const { return wildcard_; }

  /// Empty if the address has no id in the right place.
  std::string id_of(const Message& message, std::string_view sender, int sender_port) const;

 private:
  /// Where the id stands in one spelling of the address.
  struct Slot {
    Spellings pattern;
    std::ptrdiff_t slashes_before;
    std::size_t letters_before, letters_after;  // within that part
  };

  GroupBy by_ = GroupBy::id;
  std::string wildcard_;
  std::vector<Slot> slots_;
};

}  // namespace tarrean
