#include "runtime/web/join/join_routes.h"

#include <fmt/core.h>

#include <boost/json.hpp>

namespace tarrean {

std::span<const EmbeddedFile> join_page_files();
std::span<const EmbeddedFile> phone_files();

namespace {

Response one_member(int status, std::string_view key, std::string_view value) {
  return {status, boost::json::serialize(boost::json::object{{key, value}}), "application/json"};
}

Response refusal_of(Room::Refusal refusal) {
  return one_member(refusal == Room::Refusal::expired ? 403 : 503, "refused",
                    Room::refusal_names[int(refusal)]);
}

Route public_folder(const std::string& path, std::span<const EmbeddedFile> files) {
  return {path, true, [=](const Request& request) {
            return embedded_page(files, request.path.substr(path.size()))
                .value_or(Response{404, "No such page.\n"});
          }};
}

}  // namespace

std::vector<Route> join_routes(const std::shared_ptr<Room>& room) {
  const auto enter = [room](const Request& request) {
    const auto verdict = room->enter(request.parameter("code"), request.parameter("pass"));
    const auto* pass = std::get_if<std::string>(&verdict);
    return pass ? one_member(200, "pass", *pass) : refusal_of(std::get<Room::Refusal>(verdict));
  };
  const auto add_slash = [](const Request&) {
    return Response{.status = 307, .headers = {{"Location", "/join/"}}};
  };
  return {public_folder("/join/", join_page_files()),
          public_folder("/phone/", phone_files()),
          {"/join/enter", true, enter},
          {"/join", true, add_slash}};
}

std::variant<Response, Conversation> join_socket(const std::shared_ptr<Room>& room, const Request& request) {
  const auto verdict = room->connect(request.parameter("pass"));
  const auto* line = std::get_if<Room::Line>(&verdict);
  if (!line) return refusal_of(std::get<Room::Refusal>(verdict));
  return Conversation{.channel = WebChannel::phone,
                      .longest_message = PhoneMessage::longest,
                      .hear = std::bind_front(&Room::hear, room, *line),
                      .is_over = std::bind_front(&Room::is_over, room, *line)};
}

std::string link_to(Room& room, std::string_view public_url) {
  const std::string code = room.code();
  return code.empty() ? "" : fmt::format("{}/join/#{}", public_url, code);
}

}  // namespace tarrean
