#include "model/score/musicxml/marks.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "model/score/musicxml/document.h"
#include "model/score/written/cursor.h"
#include "model/score/written/notation.h"

namespace tarrean {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto qualities = std::to_array<Spelling>({{"minor", "m"},
                                                    {"augmented", "aug"},
                                                    {"diminished", "dim"},
                                                    {"dominant", "7"},
                                                    {"major-seventh", "maj7"},
                                                    {"minor-seventh", "m7"},
                                                    {"diminished-seventh", "dim7"},
                                                    {"augmented-seventh", "aug7"},
                                                    {"half-diminished", "m7b5"},
                                                    {"major-minor", "mmaj7"},
                                                    {"major-sixth", "6"},
                                                    {"minor-sixth", "m6"},
                                                    {"dominant-ninth", "9"},
                                                    {"major-ninth", "maj9"},
                                                    {"minor-ninth", "m9"},
                                                    {"dominant-11th", "11"},
                                                    {"major-11th", "maj11"},
                                                    {"minor-11th", "m11"},
                                                    {"dominant-13th", "13"},
                                                    {"major-13th", "maj13"},
                                                    {"minor-13th", "m13"},
                                                    {"suspended-second", "sus2"},
                                                    {"suspended-fourth", "sus4"},
                                                    {"power", "5"}});

std::string spelled(pugi::xml_node note, const char* step, const char* alter) {
  const double semitones = std::clamp(number_in(note.child_value(alter)), -2.0, 2.0);
  return std::string(trimmed(note.child_value(step)).substr(0, 1)) +
         std::string(std::size_t(std::abs(semitones)), semitones > 0 ? '#' : 'b');
}

}  // namespace

std::optional<Metre> metre_in(pugi::xml_node time) {
  // 3/8 + 2/4 is 7/8.
  double wholes = 0, finest = 0;
  for (const pugi::xml_node beats : time.children("beats")) {
    const Metre term =
        checked_metre(sum_of_numbers(beats.child_value()), number_in(beats.next_sibling().child_value()));
    wholes += term.quarters() / 4;
    finest = std::max<double>(finest, term.unit);
  }
  if (finest == 0) return std::nullopt;
  return checked_metre(std::rint(wholes * finest), finest);
}

std::optional<double> tempo_in(pugi::xml_node metronome) {
  constexpr auto values = std::to_array<std::string_view>(
      {"long", "breve", "whole", "half", "quarter", "eighth", "16th", "32nd", "64th"});
  const auto* value = std::ranges::find(values, trimmed(metronome.child_value("beat-unit")));
  // The rate is free text, such as "c. 60-66".
  Cursor rate(metronome.child_value("per-minute"));
  while (!rate.done() && !is_digit(rate.peek())) rate.take();
  const auto beats = parse_number(rate.take_any("0123456789."));
  if (value == values.end() || !beats) return std::nullopt;
  const auto dots = metronome.children("beat-unit-dot");
  return *beats * std::exp2(4 - (value - values.begin())) *
         dotted(int(std::distance(dots.begin(), dots.end())));
}

std::string chord_name_in(pugi::xml_node harmony) {
  const std::string_view kind = trimmed(harmony.child_value("kind"));
  std::string name = spelled(harmony.child("root"), "root-step", "root-alter");
  if (name.empty() || kind == "none") return "";
  if (const auto* quality = std::ranges::find(qualities, kind, &Spelling::first);
      quality != qualities.end()) {
    name += quality->second;
  }
  if (const pugi::xml_node bass = harmony.child("bass"))
    name += '/' + spelled(bass, "bass-step", "bass-alter");
  return name;
}

void read_barline(pugi::xml_node barline, RepeatSigns& before, RepeatSigns& bar, RepeatSigns& after) {
  const std::string_view location = barline.attribute("location").value();
  RepeatSigns& closed = location == "left" ? before : bar;
  RepeatSigns& opened = location == "right" ? after : bar;
  const pugi::xml_node repeat = barline.child("repeat");
  if (std::string_view(repeat.attribute("direction").value()) == "forward") {
    opened.opens = true;
  } else if (repeat) {
    closed.times = int(std::clamp(number_in(repeat.attribute("times").value(), 2), 1.0, 1e9));
  } else if (trimmed(barline.child_value("bar-style")) == "light-heavy") {
    closed.ends_section = true;
  }
  const pugi::xml_node ending = barline.child("ending");
  if (std::string_view(ending.attribute("type").value()) == "start") {
    opened.endings = ending_passes(ending.attribute("number").value());
  } else if (ending) {
    closed.ends_bracket = true;
  }
  opened.segno |= barline.child("segno") || barline.attribute("segno");
}

void read_jumps(pugi::xml_node sound, RepeatSigns& signs) {
  signs.da_capo |= sound.attribute("dacapo").as_bool();
  signs.dal_segno |= !sound.attribute("dalsegno").empty();
  signs.segno |= !sound.attribute("segno").empty();
  signs.to_coda |= !sound.attribute("tocoda").empty();
  signs.fine |= !sound.attribute("fine").empty();
  signs.opens |= sound.attribute("forward-repeat").as_bool();
}

}  // namespace tarrean
