// TCX and GPX. Each maker has a namespace and a nesting of its own for heart rate, cadence and power, so
// elements are known by their local names, at any depth under their point.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <pugixml.hpp>

#include "base/text.h"
#include "base/user_error.h"
#include "sensors/recording/formats/activity.h"
#include "sensors/recording/table/clock_time.h"
#include "sensors/wire/column_name.h"

namespace tarrean {
namespace {

std::string local_name(pugi::xml_node node) {
  const std::string_view name = node.name();
  return lower_case(name.substr(name.find(':') + 1));
}

/// In document order, without recursion. `visit` says whether to go inside.
void walk_elements(pugi::xml_node root, auto visit) {
  for (pugi::xml_node node = root.first_child(); node;) {
    if (node.type() == pugi::node_element && visit(node) && node.first_child()) {
      node = node.first_child();
      continue;
    }
    while (node != root && !node.next_sibling()) node = node.parent();
    node = node == root ? pugi::xml_node() : node.next_sibling();
  }
}

std::optional<double> finite_number(std::string_view text) {
  const auto number = parse_number(trimmed(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

class ActivityXmlReader {
 public:
  TrackFile read(pugi::xml_node root, std::string format) && {
    walk_elements(root, [&](pugi::xml_node node) {
      const std::string name = local_name(node);
      if (name == "activity") read_sport(node.attribute("Sport").value());
      if (name == "type" && local_name(node.parent()) == "trk") read_sport(node.child_value());
      if (name == "trkseg" || name == "track") last_place_.reset();
      const bool is_point = name == "trkpt" || name == "trackpoint";
      if (is_point) read_point(node);
      return !is_point;
    });
    if (timeless_ > 0 && timed_ == 0)
      throw UserError("it is a route, whose points have no times: export the activity");
    if (activity_.distance.values.empty()) activity_.distance = std::move(travelled_);
    TrackFile file = tracks_of(std::move(activity_), std::move(format));
    if (timeless_ > 0) file.note = fmt::format("skipped {} of its points for want of a time", timeless_);
    return file;
  }

 private:
  struct Place {
    double latitude = 0, longitude = 0;  // radians
  };

  void read_sport(std::string_view text) {
    const ColumnName name(text);
    // Strava once wrote numbers: 1 for a ride, 4 for a hike, 9 for a run and 10 for a walk.
    const double code = finite_number(text).value_or(0);
    if (name.has("run running jogging walk walking hike hiking treadmill") || code == 4 || code == 9 ||
        code == 10) {
      on_foot_ = true;
    } else if (name.has("biking bike cycling ride rowing swimming") || code == 1) {
      on_foot_ = false;
    }
  }

  Track* track_named(std::string_view name) {
    if (name == "hr" || name == "heartrate" || name == "heartratebpm") return &activity_.heart_rate;
    if (name == "cad" || name == "cadence" || name == "runcadence") return &activity_.cadence;
    if (name == "power" || name == "watts" || name == "powerinwatts") return &activity_.power;
    if (name == "distancemeters" || name == "distance") return &activity_.distance;
    return name == "speed" ? &activity_.speed : nullptr;
  }

  void read_point(pugi::xml_node point) {
    std::optional<double> time, latitude = finite_number(point.attribute("lat").value()),
                                longitude = finite_number(point.attribute("lon").value());
    values_.clear();
    walk_elements(point, [&](pugi::xml_node node) {
      const std::string name = local_name(node);
      if (name == "time") time = parse_date_and_time(node.child_value());
      if (name == "latitudedegrees") latitude = finite_number(node.child_value());
      if (name == "longitudedegrees") longitude = finite_number(node.child_value());
      Track* const track = track_named(name == "value" ? local_name(node.parent()) : name);
      const auto value = finite_number(node.child_value());
      if (track && value) values_.emplace_back(track, *value);
      if (name == "runcadence" && value > 0) on_foot_ = true;
      return true;
    });
    ++(time ? timed_ : timeless_);
    if (!time) return;
    if (on_foot_ && (activity_.legs.empty() || activity_.legs.back().on_foot != *on_foot_))
      activity_.legs.push_back({*time, *on_foot_});
    for (const auto& [track, value] : values_) {
      if (track->times.empty() || track->times.back() != *time) track->add(*time, value);
    }
    if (latitude && longitude) travel_to({*latitude * degree, *longitude * degree}, *time);
  }

  /// Points lie metres apart, where the earth is flat.
  void travel_to(Place place, double time) {
    constexpr double earth_radius = 6'371'000;
    const Place from = last_place_.value_or(place);
    const double east =
        std::remainder(place.longitude - from.longitude, 360 * degree) * std::cos(place.latitude);
    metres_ += earth_radius * std::hypot(place.latitude - from.latitude, east);
    travelled_.add(time, metres_);
    last_place_ = place;
  }

  static constexpr double degree = std::numbers::pi / 180;

  RecordedActivity activity_;
  std::vector<std::pair<Track*, double>> values_;  // of the present point
  std::optional<bool> on_foot_;
  std::optional<Place> last_place_;
  Track travelled_{.note = "worked out from the positions"};
  double metres_ = 0;
  std::size_t timed_ = 0, timeless_ = 0;
};

}  // namespace

TrackFile read_activity_xml(std::string_view text) {
  // Said before a file of years is parsed.
  if (text.substr(0, 4096).find("HealthData") != std::string_view::npos)
    throw UserError("it is an Apple Health export, which is not read: export one workout as FIT, TCX or GPX");
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size());
  const std::string root = local_name(document.document_element());
  if (root != "gpx" && root != "trainingcenterdatabase") {
    throw UserError("it is {}, which is not read: export it as FIT, TCX, GPX or CSV",
                    root == "kml"    ? "a KML route"
                    : root == "html" ? "a web page"
                    : root == "pwx"  ? "a PWX workout"
                    : root == "sml"  ? "a Suunto SML workout"
                                     : "XML of another kind");
  }
  if (!parsed) {
    throw UserError("line {}: its XML is damaged ({}): export it again",
                    1 + std::ranges::count(text.substr(0, std::size_t(parsed.offset)), '\n'),
                    parsed.description());
  }
  return ActivityXmlReader().read(document.document_element(), root == "gpx" ? "GPX" : "TCX");
}

}  // namespace tarrean
