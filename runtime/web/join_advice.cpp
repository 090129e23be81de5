#include "runtime/web/join_advice.h"

#include <fmt/format.h>

#include "runtime/web/addresses.h"

namespace tarrean {

std::string obstacle_to_joining(const WebSettings& web, std::span<const InputSettings> inputs) {
  bool joinable = false;
  std::vector<std::string_view> need_tls;
  for (const InputSettings& input : inputs) {
    if (input.source != InputSettings::Source::phones) continue;
    joinable = true;
    if (input.kind != Kind::onset) need_tls.push_back(input.name);
  }
  if (joinable && web.public_url.empty() && reach_of(web.listen.host) == Reach::loopback)
    return fmt::format(
        "only this machine can open the page; for phones, set web.listen = \"0.0.0.0:{}\", or behind a proxy "
        "web.public_url",
        web.listen.port);
  if (need_tls.empty() || web.certificate || web.public_url.starts_with("https")) return "";
  return fmt::format(
      "over plain HTTP phones give nothing to {}; set web.certificate and web.key, or take only taps, with "
      "kind = \"onset\"",
      fmt::join(need_tls, ", "));
}

}  // namespace tarrean
