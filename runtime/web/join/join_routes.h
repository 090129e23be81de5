#pragma once

#include "runtime/web/join/room.h"
#include "runtime/web/server/conversation.h"
#include "runtime/web/server/http.h"

namespace tarrean {

/// The join page, its sensor modules, and /join/enter. All are public.
std::vector<Route> join_routes(const std::shared_ptr<Room>& room);

inline constexpr std::string_view join_socket_path = "/join/readings";
std::variant<Response, Conversation> join_socket(const std::shared_ptr<Room>& room, const Request& request);

/// Empty while no input has `join`.
std::string link_to(Room& room, std::string_view public_url);

}  // namespace tarrean
