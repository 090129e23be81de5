#pragma once

#include <memory>

#include "runtime/web/server/http.h"

namespace tarrean {

class VisitStore;

/// What the kiosk shows, besides the store.
struct Kiosk {
  bool recording = false;                              // new visits get a page
  std::function<std::string()> public_url, join_link;  // for the server's thread
};

/// Each visit's page for anyone who has its link; and, guarded as the dashboard is, the kiosk and the counts.
/// `store` is null without [visits]. The paths are always the same.
std::vector<Route> visit_routes(const std::shared_ptr<const VisitStore>& store, const Kiosk& kiosk);

}  // namespace tarrean
