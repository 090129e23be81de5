#include "runtime/web/visits/visit_routes.h"

#include <boost/json.hpp>

#include "runtime/outputs/visits/visit_store.h"
#include "runtime/web/visits/qr_code.h"

namespace tarrean {

std::span<const EmbeddedFile> page_files();
std::span<const EmbeddedFile> visit_page_files();

namespace {

namespace json = boost::json;

constexpr std::string_view visit_path = "/visit/";

Response as_json(const json::value& value) {
  return {200, json::serialize(value) + "\n", "application/json"};
}

json::object link_of(const std::string& url) {
  const QrCode code = qr_code_of(url);
  return {{"url", url}, {"size", code.size}, {"path", code.path}};
}

json::object facts_of(const VisitStore& store, const VisitPage& page) {
  return {{"title", store.settings().title}, {"began", page.began},
          {"seconds", page.seconds},         {"notes", page.notes},
          {"finished", page.finished},       {"deleted_in", store.seconds_left(page)}};
}

json::object kiosk_of(const VisitStore* store, const Kiosk& kiosk) {
  const std::string url = kiosk.public_url(), join_link = kiosk.join_link();
  json::object screen{
      {"title", store ? store->settings().title : ""},
      {"keep", store && kiosk.recording ? json::value(to_seconds(store->settings().keep)) : nullptr},
      {"visit", nullptr},
      {"join", join_link.empty() ? nullptr : json::value(link_of(join_link))}};
  const auto shown = store && kiosk.recording && !url.empty() ? store->shown() : std::nullopt;
  if (!shown) return screen;
  json::object visit = link_of(fmt::format("{}{}{}", url, visit_path, shown->id));
  visit["id"] = shown->id;
  visit["seconds"] = store->find(shown->id).value_or(VisitPage()).seconds;
  visit["shown_for"] = to_seconds(shown->until - std::chrono::steady_clock::now());
  visit["show"] = to_seconds(store->settings().show);
  screen["visit"] = std::move(visit);
  return screen;
}

json::value counts_of(const VisitStore* store) {
  constexpr std::size_t most_shown = 14;
  if (!store) return nullptr;
  const VisitDays days = store->days();
  json::array latest;
  for (auto day = days.rbegin(); day != days.rend() && latest.size() < most_shown; ++day) {
    latest.push_back(json::object{{"date", day->first},
                                  {"visits", day->second.visits},
                                  {"mean", day->second.mean()},
                                  {"longest", day->second.longest}});
  }
  const VisitStore::Use use = store->use();
  return json::object{{"days", std::move(latest)}, {"pages", use.pages}, {"bytes", use.bytes}};
}

/// ID, ID/visit.json and ID/music.mp3 and so on. A link that has expired looks like one that never was.
Response visit_at(const VisitStore* store, std::string_view path) {
  const std::string id(path.substr(0, path.find('/')));
  const std::string_view name = path.substr(std::min(path.size(), id.size() + 1));
  const std::optional<VisitPage> page = store ? store->find(id) : std::nullopt;
  if (path == id) {
    if (auto file = id.ends_with(".html") ? std::nullopt : embedded_page(visit_page_files(), id);
        file && !id.empty())
      return *std::move(file);
    Response response =
        embedded_page(visit_page_files(), page ? "visit.html" : "gone.html").value_or(Response());
    for (std::size_t at; (at = response.body.find("{id}")) != std::string::npos;)
      response.body.replace(at, 4, id);
    response.status = page ? 200 : 404;
    return response;
  }
  if (page && name.empty()) return {.status = 307, .headers = {{"Location", "../" + id}}};
  if (page && name == "visit.json") return as_json(facts_of(*store, *page));
  for (const auto& [file, type] : {std::pair{VisitStore::sound_file, "audio/mpeg"},
                                   {VisitStore::midi_file, "audio/midi"},
                                   {VisitStore::picture_file, "image/svg+xml"}}) {
    if (page && name == file) return {.type = type, .file = store->folder_of(id) / file};
  }
  return {404, "This visit has been deleted, or never was.\n"};
}

}  // namespace

std::vector<Route> visit_routes(const std::shared_ptr<const VisitStore>& store, const Kiosk& kiosk) {
  const auto visit = [store](const Request& request) {
    Response response = visit_at(store.get(), std::string_view(request.path).substr(visit_path.size()));
    response.headers.emplace_back("X-Robots-Tag", "noindex");
    return response;
  };
  const auto csv = [store](const Request&) {
    if (!store) return Response{404, "No visits are counted without a [visits] table.\n"};
    return Response{200, visit_days_csv(store->days()), "text/csv"};
  };
  return {
      {std::string(visit_path), true, visit},
      {"/kiosk", true,
       [](const Request&) { return embedded_page(page_files(), "kiosk.html").value_or(Response()); }},
      {"/api/kiosk", false, [store, kiosk](const Request&) { return as_json(kiosk_of(store.get(), kiosk)); }},
      {"/api/visits", false, [store](const Request&) { return as_json(counts_of(store.get())); }},
      {"/api/visits.csv", false, csv}};
}

}  // namespace tarrean
