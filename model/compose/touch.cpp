#include "model/compose/touch.h"

#include <algorithm>
#include <cmath>

#include "model/compose/grammar.h"

namespace tarrean {
namespace {

// The melody stands above its accompaniment.
constexpr std::array<double, part_count> part_velocity{80, 68, 58, 84, 64, 56};
constexpr std::array<std::uint8_t, part_count> part_pan{70, 60, 50, 64, 82, 64};
constexpr double latest = 48;  // ticks; later would be heard as another rhythm

double accent(int position, const BeatPlace& place) {
  if (position != 0) return position % (pulses_a_quarter / 2) == 0 ? -3 : -5;
  return place.index == 0 ? 4 : place.index == place.remaining + 1 ? 2 : 0;
}

double loudness_of(double energy) {
  return std::isnan(energy) ? 0 : 26 * (std::clamp(energy, 0.0, 1.0) - 0.5);
}

int length_of(const BarNote& note, const BarPlan& bar) {
  const BarShape shape = BarShape::of(bar.metre);
  const int to_bar_line = shape.length - note.onset;
  if (!note.pitched()) return note.length;
  if (bar.stage == Stage::ending) return to_bar_line;
  const bool rests = bar.cadences && bar.stage == Stage::close && note.part == Part::lead && !bar.theme;
  const int length = std::max(note.length, rests ? to_bar_line - shape.beat_length() : 0);
  return bar.key_may_change ? std::min(length, to_bar_line) : length;
}

}  // namespace

// A player holds back into a close, takes a breath after it, and makes the time up in the next phrase.
void Touch::begin_bar(const BarPlan& bar, Ticks start) {
  bar_start_ = start;
  late_from_ = bar.index == 0 ? 0 : late_to_;
  late_to_ = bar.stage == Stage::approach ? 26 : bar.stage >= Stage::half_close ? 38 : 0;
}

int Touch::velocity_of(const BarNote& note, const BarPlan& bar, const BeatPlace& place, double energy) {
  const bool drum = !note.pitched();
  const double written = (drum ? 11 : 4) * (note.velocity - usual_velocity) + note.louder;
  // A melody leans into its high notes.
  const double contour = note.part == Part::lead ? 0.4 * (note.pitch - 72) : 0;
  const double velocity = part_velocity[int(note.part)] + loudness_of(energy) + (drum ? 5 : 12) * bar.swell +
                          accent(note.onset - place.onset, place) + written + contour +
                          random_.between(-2.5, 2.5);
  return static_cast<int>(std::clamp(velocity, 20.0, 120.0));
}

double Touch::lateness_of(const BarNote& note, const BarPlan& bar, const BeatPlace& place) {
  const StyleInfo& style = bar.style->info;
  if (bar.style->arrangement) return 0;
  if (!style.has_drums()) {
    const double through = double(note.onset) / place.shape.length;
    return std::lerp(late_from_, late_to_, late_to_ > late_from_ ? through * through : through);
  }
  const int position = note.onset - place.onset, kind = DrumFeel::kind_of(note.pitch);
  if (note.pitched() || style.feels.empty() || position % pulses_a_sixteenth != 0 ||
      (position == 0 && kind == 0))
    return 0;
  const DrumFeel& feel = style.feels[bar.piece_seed % style.feels.size()];
  // The sum of three is near enough to normal, and has a deviation of 1.
  const double stray = random_.between(-1, 1) + random_.between(-1, 1) + random_.between(-1, 1);
  return feel.late[4 * kind + position / pulses_a_sixteenth % 4] + feel.spread * stray;
}

ComposedNote Touch::play(const BarNote& note, const BarPlan& bar, const BeatPlace& place,
                         const Steering& steering) {
  const Ticks written = one_pulse * note.onset;
  const double late = lateness_of(note, bar, place);
  // Under a strict beat only a drummer's strokes between the beats keep their feel.
  const bool exact = steering.strict && (note.pitched() || note.onset == place.onset);
  const auto room = double(grid_step.count - 1 - written.count % grid_step.count);
  const int pitch =
      note.pitched() ? grammar::within_range(note.pitch, note.part) + bar.transposition : note.pitch;
  return {
      bar_start_ + written + Ticks{exact ? 0 : std::lround(std::clamp(late, 0.0, std::min(latest, room)))},
      one_pulse * length_of(note, bar), note.part, std::uint8_t(pitch),
      std::uint8_t(velocity_of(note, bar, place, steering.energy))};
}

AccentOffer offer_accent(Distribution odds, std::bitset<12> classes, const BarPlan& bar, int melody_centre,
                         double energy) {
  const int lowest = melody_centre - 8, highest = melody_centre + 12;
  const auto fits = [&](int pitch) { return classes[pitch_class(pitch)]; };
  float most = 0;
  for (int pitch = lowest; pitch <= highest; ++pitch) most = std::max(most, fits(pitch) ? odds[pitch] : 0);
  AccentOffer offer{.velocity = std::uint8_t(part_velocity[0] + 14 + loudness_of(energy))};
  for (int pitch = lowest; most > 0 && pitch <= highest; ++pitch) {
    if (!fits(pitch)) continue;
    const AccentOffer::Choice choice{std::uint8_t(pitch + bar.transposition),
                                     std::uint8_t(1 + 254 * std::sqrt(odds[pitch] / most))};
    auto& least = *std::ranges::min_element(offer.choices, {}, &AccentOffer::Choice::odds);
    if (choice.odds > least.odds) least = choice;
  }
  return offer;
}

BarStart announce(const BarPlan& bar, std::int64_t number) {
  BarStart start{number, bar.metre, {pitch_class(home_tonic(bar.minor) + bar.transposition), bar.minor}};
  for (int part = 0; part < part_count; ++part) {
    start.instruments[part] = {
        static_cast<std::uint8_t>(bar.style->info.programs[part]), part_pan[part],
        bar.style->info.parts[part] || (bar.style->info.is_melody_alone() && Part(part) < Part::drums)};
  }
  start.silent = bar.silent;
  start.piece = bar.piece;
  if (bar.style->shipped) bar.style->info.name.copy(start.style.data(), start.style.size() - 1);
  if (bar.scale) start.scale = transposed_classes(*bar.scale, bar.transposition);
  return start;
}

}  // namespace tarrean
