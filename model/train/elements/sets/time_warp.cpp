#include "model/train/elements/sets/time_warp.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace tarrean {
namespace {

double normal(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.uniform());
}

double log_between(Random& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

/// The times of `count` + 1 beats, about `period` apart. `rubato` runs from 0, a metronome, to 1, a free
/// pianist.
std::vector<double> wavering_beats(int count, double period, int beats_a_bar, double rubato, Random& random) {
  // A pianist stretches the same beats in every bar, and the same places in every phrase.
  std::vector<double> lilt(std::size_t(beats_a_bar) * (random.chance(0.5) ? 2 : 4)), beats{0};
  const double in_bar = 0.25 * rubato * random.uniform(), in_phrase = 0.12 * rubato * random.uniform();
  for (int beat = 0; beat < std::ssize(lilt); ++beat) {
    lilt[beat] =
        beat < beats_a_bar ? in_bar * normal(random) : lilt[beat % beats_a_bar] + in_phrase * normal(random);
  }
  const double tremor = rubato * random.between(0.03, 0.16);
  double mood = 0, phrasing = 0;
  for (int beat = 0; beat < count; ++beat) {
    mood = 0.97 * mood + 0.04 * rubato * normal(random);
    phrasing = 0.7 * phrasing + 0.07 * rubato * normal(random);
    const double breath = random.chance(0.05) ? 0.5 * rubato * std::abs(normal(random)) : 0;
    beats.push_back(beats.back() + period * std::exp(mood + phrasing + lilt[beat % lilt.size()] + breath +
                                                     tremor * normal(random)));
  }
  return beats;
}

/// In written beats: the level of the metre nearest to them that lasts from a third of a second to one.
double tapped_level(const Rhythm& rhythm, double period) {
  double level = 1;
  while (level * period < 0.32) level *= level == 1 && rhythm.beats_a_bar % 3 == 0 ? 3 : 2;
  while (level * period > 1) level /= level == 1 && rhythm.compound ? 3 : 2;
  return level;
}

/// The notes from `first` on that fall on `places` different places.
std::span<const Rhythm::Note> stretch_of(const Rhythm& rhythm, std::size_t first, int places) {
  std::size_t last = first + 1;
  for (; last < rhythm.notes.size() && places > 0; ++last) {
    places -= rhythm.notes[last].place - rhythm.notes[last - 1].place > (rhythm.played_beat > 0 ? 0.08 : 0);
  }
  return std::span(rhythm.notes).subspan(first, last - first);
}

/// How a pianist strays from the written places.
void loosen(std::vector<PlayedNote>& notes, double rubato, Random& random) {
  const double slip = random.chance(0.25) ? 0 : random.between(0.002, 0.012);  // seconds
  const double spread = slip * random.between(0.3, 2),
               unevenness = slip > 0 ? 0.14 * rubato * random.uniform() : 0;
  const double ornaments = random.chance(0.5) ? 0.04 * random.uniform() : 0;
  double written = notes[0].start - 1, played = written, lag = 0, roll = 0;
  for (std::size_t i = 0, count = notes.size(); i < count; ++i) {
    if (notes[i].start > written) {
      const double interval = std::min(notes[i].start - written, 0.4);
      written = notes[i].start;
      lag = 0.6 * lag + interval * unevenness * normal(random);
      played = written + lag + slip * normal(random);
      roll = random.chance(ornaments) ? random.between(0.03, 0.08) : 0;
      if (random.chance(ornaments)) {
        const double pace = random.between(0.055, 0.12);
        for (int grace = 1 + random.below(3); grace > 0; --grace)
          notes.push_back({played - grace * pace, 0, 0.4});
      }
    } else {
      played += roll;
    }
    notes[i].start = played - spread * std::log(1 - random.uniform());
    notes[i].strength = std::min(1.0, 0.5 * std::exp(0.25 * normal(random)));
  }
}

}  // namespace

PlayedOnsets warped(const Rhythm& rhythm, int onsets, Random& random) {
  const bool played = rhythm.played_beat > 0;
  const std::span notes = stretch_of(rhythm, random.below(rhythm.notes.size() * 3 / 4), onsets * 5 / 4);
  const double origin = rhythm.beats_a_bar * std::floor(notes.front().place / float(rhythm.beats_a_bar));
  const double length = std::max(1.0, notes.back().place - origin);
  const auto places =
      double(std::inner_product(notes.begin() + 1, notes.end(), notes.begin(), 1, std::plus(),
                                [](auto& note, auto& before) { return note.place > before.place; }));
  const double period = played ? rhythm.played_beat * log_between(random, 0.85, 1.2)
                               : std::clamp(places / length / log_between(random, 2.2, 13), 0.22, 2.4);
  const double rubato =
      played ? 0.3 * std::pow(random.uniform(), 3) : std::clamp(random.between(-0.1, 1.3), 0.0, 1.1);
  const std::vector<double> written_beats =
      wavering_beats(int(length) + 2, period, rhythm.beats_a_bar, rubato, random);

  // A single line, or a part of the kit, is what someone would clap.
  const int lowest_pitch = !played && random.chance(0.1) ? 64 : 0;
  const bool drums_only = played && random.chance(0.3);
  std::vector<PlayedNote> strikes;
  for (const Rhythm::Note& note : notes) {
    if (!strikes.empty() &&
        (note.pitch < lowest_pitch || (drums_only && (note.pitch < 35 || note.pitch > 40))))
      continue;
    strikes.push_back({time_of_place(written_beats, note.place - origin), 0, note.strength});
  }
  if (!played) loosen(strikes, rubato, random);

  std::vector<double> beats;
  const double level = tapped_level(rhythm, period);
  for (int beat = 0; beat < 2 || beat * level < length + 1; ++beat)
    beats.push_back(time_of_place(written_beats, beat * level));
  return performance_of(std::move(strikes), std::move(beats), random.chance(0.7) ? 0.03 : 0.05);
}

PlayedOnsets tapped(int onsets, Random& random) {
  std::vector<PlayedNote> taps;
  const auto tap = [&](double time) { taps.push_back({time, 0, random.between(0.4, 0.8)}); };
  if (random.chance(0.08)) {
    const double usual = log_between(random, 0.15, 1);
    for (double time = 0; std::ssize(taps) < onsets; time += 0.08 - usual * std::log(1 - random.uniform()))
      tap(time);
    return performance_of(std::move(taps), {});
  }

  // The chance of a tap on each half beat of a bar.
  const bool plain = random.chance(0.55);
  const double misses = random.chance(0.6) ? 0 : 0.25 * random.uniform();
  const double extras = plain ? 0 : 0.5 * random.uniform(), habit = plain ? 0 : random.between(0.3, 1);
  std::vector<double> chances(2 * random.pick(std::array{2, 3, 4, 4, 4, 8}));
  for (std::size_t half = 0; half < chances.size(); ++half) {
    const double usual = half % 2 == 0 ? 1 - misses - 0.25 * (half > 0) * habit : extras;
    chances[half] = std::lerp(usual, double(random.chance(usual)), habit);
  }
  const auto random_period = [&] {
    return plain ? log_between(random, 0.29, 1.08) : log_between(random, 0.36, 0.85);
  };
  const double slip = random.chance(0.15) ? 0 : log_between(random, 0.004, 0.04),
               drift = 0.02 * std::pow(random.uniform(), 2);
  const double strays = random.chance(0.6) ? 0 : 0.2 * random.uniform(),
               limp = random.chance(0.2) ? 0.02 * normal(random) : 0;
  double period = random_period(), hurry = 0;
  std::vector<double> beats{0};
  for (std::size_t half = 0; std::ssize(taps) < onsets * 9 / 8; half += 2) {
    const double beat = beats.back();
    if (random.chance(chances[half % chances.size()]))
      tap(beat + slip * normal(random) + (half % 4 ? limp : -limp));
    if (random.chance(chances[(half + 1) % chances.size()])) tap(beat + period / 2 + slip * normal(random));
    if (random.chance(strays)) tap(beat + period * random.between(0.2, 0.8));
    beats.push_back(beat + period);
    if (random.chance(0.02)) hurry = random.chance(0.5) ? 0 : 0.015 * normal(random);
    period = random.chance(0.008) ? random_period()
                                  : std::clamp(period * std::exp(hurry + drift * normal(random)), 0.29, 1.08);
  }
  return performance_of(std::move(taps), std::move(beats));
}

}  // namespace tarrean
