#include "runtime/outputs/visits/visit_picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/duration.h"
#include "runtime/core/levels.h"

namespace tarrean {
namespace {

// The picture is 1080 wide and high, around the origin.
constexpr Range ray_radii{132, 190}, pitch_radii{215, 470};
constexpr double rim_radius = 497;
constexpr Range turn_angles{0.06, 2 * std::numbers::pi - 0.06};  // which leaves a seam at the top

/// As in the dashboard's piano roll.
std::string_view colour_of(int channel) {
  constexpr std::pair<Part, std::string_view> colours[]{{Part::lead, "#ffc46b"}, {Part::chords, "#6fb6ff"},
                                                        {Part::bass, "#b494ff"}, {Part::second, "#8fe388"},
                                                        {Part::pad, "#4f7f9f"},  {Part::drums, "#7c869e"}};
  for (const auto& [part, colour] : colours) {
    if (midi_channel(part) == channel) return colour;
  }
  return channel % 2 == 0 ? "#ff7a93" : "#5fe0b7";
}

std::string point_at(double angle, double radius) {
  return fmt::format("{:.1f} {:.1f}", radius * std::sin(angle), -radius * std::cos(angle));
}

}  // namespace

void VisitPicture::add(Duration time, const MidiMessage& message) {
  if (!message.is_note()) return;
  const std::pair key(message.channel(), message.number());
  if (const auto ended = sounding_.extract(key)) notes_[ended.mapped()].off = time;
  if (message.type() != MidiMessage::note_on || notes_.size() >= most_notes) return;
  sounding_[key] = notes_.size();
  notes_.push_back({time, Duration::max(), message.channel(), message.number(), message.value()});
}

std::string VisitPicture::svg(Duration length, std::string_view caption) const {
  const auto is_pitched = [](const Note& note) {
    return part_on(note.channel).value_or(Part::drums) != Part::drums;
  };
  const auto angle_of = [&](Duration time) {
    return turn_angles.at(std::min(1.0, to_seconds(time) / std::max(1.0, to_seconds(length))));
  };
  int lowest = 55, highest = 72;
  for (const Note& note : notes_) {
    if (is_pitched(note)) lowest = std::min(lowest, note.pitch), highest = std::max(highest, note.pitch);
  }
  // The more notes, the finer the pen.
  const double pen = std::clamp(190 / std::sqrt(double(notes_.size()) + 1), 2.0, 15.0);

  std::array<std::string, MidiMessage::channels> strokes;
  for (const Note& note : notes_) {
    const double from = angle_of(note.on), to = angle_of(note.off), strength = note.velocity / 127.0;
    double width = pen * (0.45 + 0.75 * strength);
    std::string path;
    if (is_pitched(note)) {
      const double radius = pitch_radii.at(double(note.pitch - lowest) / (highest - lowest));
      // Its round ends make up the rest of its length.
      const double arc = std::max(0.0, to - from - width / radius);
      path = fmt::format("{0}A{1:.1f} {1:.1f} 0 {2:d} 1 {3}h.01", point_at(from, radius), radius,
                         arc > std::numbers::pi, point_at(from + arc, radius));
    } else if (part_on(note.channel)) {
      width *= 0.6;
      path = point_at(from, rim_radius + 7 * (note.pitch % 3)) + "h.01";
    } else {
      width *= 0.3;
      const double reach = 0.5 + 0.5 * (note.pitch % 12) / 11;
      path = point_at(from, ray_radii.from) + "L" + point_at(from, ray_radii.at(reach));
    }
    strokes[note.channel] += fmt::format("<path d=\"M{}\" stroke-width=\"{:.1f}\"/>\n", path, width);
  }

  std::string text = fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="-540 -540 1080 1080" width="1080" height="1080">
<radialGradient id="glow"><stop stop-color="#232b47"/><stop offset="1" stop-color="#0c0f17"/></radialGradient>
<rect x="-540" y="-540" width="1080" height="1080" fill="url(#glow)"/>
<g font-family="system-ui, sans-serif" text-anchor="middle">
<text y="14" font-size="64" font-weight="300" fill="#e9edf6">{}</text><text y="52" font-size="21" fill="#9aa4bc">{}</text></g>
<g fill="none" stroke-linecap="round" stroke-linejoin="round">
)svg",
      clock_face(length), caption);
  for (const double part : {0.0, 1 / 3.0, 2 / 3.0, 1.0})
    text += fmt::format("<circle r=\"{:.0f}\" stroke=\"#2a3247\"/>\n", pitch_radii.at(part));
  // The lead comes last, and so on top.
  for (int channel = MidiMessage::channels - 1; channel >= 0; --channel) {
    if (strokes[channel].empty()) continue;
    text += fmt::format("<g stroke=\"{}\" stroke-opacity=\"{}\">\n{}</g>\n", colour_of(channel),
                        channel == 0 ? 1 : 0.8, strokes[channel]);
  }
  return text + "</g></svg>\n";
}

}  // namespace tarrean
