#include "sensors/profile/membership.h"

#include <algorithm>

#include "base/text.h"
#include "base/user_error.h"
#include "sensors/wire/safe_text.h"

namespace tarrean {

std::optional<Membership> Membership::of(const std::string& address, std::optional<GroupBy> by,
                                         std::string_view origin) {
  constexpr std::string_view mark = "{id}";
  const bool has_id = lower_case(address).find(mark) != std::string::npos;
  if (!has_id && !by) return std::nullopt;
  Membership membership;
  membership.by_ = by.value_or(GroupBy::id);
  if (has_id != (membership.by_ == GroupBy::id)) {
    throw UserError(
        "{}: members are told apart either by {{id}} in the `address`, as in \"/runner/{{id}}/hr\", or by "
        "group = \"sender\"",
        origin);
  }
  if (!has_id) {
    membership.wildcard_ = address;
    return membership;
  }
  for (std::string spelling : spellings_of(address)) {
    const std::size_t at = lower_case(spelling).find(mark);
    const std::size_t from = spelling.rfind('/', at) + 1,
                      to = std::min(spelling.find('/', at), spelling.size());
    if (at == std::string::npos ||
        spelling.substr(from, to - from).find_first_of("*?[\\") != std::string::npos) {
      throw UserError("{}: {} needs one {{id}}, with no wildcard beside it", origin, quoted_text(spelling));
    }
    const auto slashes = std::count(spelling.begin(), spelling.begin() + std::ptrdiff_t(at), '/');
    spelling.replace(at, mark.size(), "*");
    membership.slots_.push_back({{spelling}, slashes, at - from, to - at - mark.size()});
    membership.wildcard_ += (membership.wildcard_.empty() ? "" : "|") + spelling;
  }
  return membership;
}

std::string Membership::id_of(const Message& message, std::string_view sender, int sender_port) const {
  if (by_ == GroupBy::sender) return std::string(sender);
  if (by_ == GroupBy::socket) return fmt::format("{}:{}", sender, sender_port);
  for (const Slot& slot : slots_) {
    if (!matches_address(slot.pattern, message.address)) continue;
    std::string_view part = message.address;
    for (std::ptrdiff_t slash = 0; slash < slot.slashes_before; ++slash)
      part.remove_prefix(part.find('/') + 1);
    part = part.substr(0, part.find('/'));
    return std::string(
        part.substr(slot.letters_before, part.size() - slot.letters_before - slot.letters_after));
  }
  return {};
}

}  // namespace tarrean
