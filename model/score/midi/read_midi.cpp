#include "model/score/midi/read_midi.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "base/text.h"
#include "model/score/midi/midi_file.h"

namespace tarrean {
namespace {

using Meta = MidiFile::Meta;
using Tracks = std::span<const MidiFile::Track>;
/// The program that each channel takes at each tick.
using Programs = std::array<std::map<std::int64_t, int>, 16>;

constexpr int drum_channel = 9;

Programs programs_of(Tracks tracks) {
  Programs programs;
  for (const auto& track : tracks) {
    for (const auto& change : track.programs) programs[change.channel][change.tick] = change.number;
  }
  return programs;
}

int program_at(const Programs& programs, const MidiFile::Note& note) {
  const auto& changes = programs[note.channel];
  const auto after = changes.upper_bound(note.start);
  return after == changes.begin() ? 0 : std::prev(after)->second;
}

std::string name_of(const MidiFile::Track& track) {
  const auto name = std::ranges::find(track.metas, Meta::track_name, &Meta::type);
  return name == track.metas.end() ? "" : std::string(trimmed(name->data.substr(0, 256)));
}

void add_notes(const MidiFile& file, const MidiFile::Track& track, const Programs& programs,
               const Programs& shared, Score& score) {
  std::array<int, 16> part_of;
  part_of.fill(-1);
  for (const MidiFile::Note& note : track.notes) {
    int& part = part_of[note.channel];
    if (part < 0) {
      part = int(score.parts.size());
      // Tracks that share a channel may each name a program of their own.
      score.parts.push_back({.name = name_of(track),
                             .program = program_at(programs[note.channel].empty() ? shared : programs, note),
                             .drums = note.channel == drum_channel,
                             .sung = std::ranges::count(track.metas, Meta::lyric, &Meta::type) > 0});
      check_parts(score.parts.size());
    }
    score.notes.push_back({double(note.start) / file.ticks_a_quarter,
                           double(note.end - note.start) / file.ticks_a_quarter, note.key, note.velocity,
                           part});
  }
}

/// A time signature begins a bar, and cuts short the one before it.
void add_bars(const std::map<double, Metre>& metres, Allowance& allowance, Score& score) {
  if (score.notes.empty()) return;
  double last_onset = 0, last_end = 0;
  for (const Score::Note& note : score.notes) {
    last_onset = std::max(last_onset, note.onset);
    last_end = std::max(last_end, checked_quarters(note.onset + note.duration));
  }
  auto metre = metres.begin();
  for (double onset = 0; onset <= last_onset || onset < last_end;) {
    allowance.spend(1);
    Score::Bar bar{onset, metre->second.quarters(), metre->second};
    onset += bar.length;
    if (const auto next = std::next(metre); next != metres.end() && next->first <= onset) {
      onset = next->first;
      bar.length = onset - bar.onset;
      metre = next;
    }
    score.bars.push_back(bar);
  }
}

Score score_of(const MidiFile& file, Tracks tracks, Allowance& allowance) {
  Score score{.title = tracks.empty() ? "" : name_of(tracks[0]), .bars_written = false};
  if (file.timed_in_seconds) score.tempos.push_back({0, 120});
  const Programs shared = programs_of(tracks);
  std::map<double, Metre> metres{{0, Metre{}}};
  for (const auto& track : tracks) {
    add_notes(file, track, programs_of({&track, 1}), shared, score);
    for (const Meta& meta : track.metas) {
      const double onset = double(meta.tick) / file.ticks_a_quarter;
      if (meta.type == Meta::tempo && meta.data.size() == 3 && !file.timed_in_seconds) {
        score.tempos.push_back({onset, 60e6 / std::max(big_endian(meta.data), 1U)});
      } else if (meta.type == Meta::time_signature && meta.data.size() >= 2 && meta.data[0] != 0) {
        metres[onset] = checked_metre(std::uint8_t(meta.data[0]), std::exp2(std::uint8_t(meta.data[1])));
      }
    }
  }
  add_bars(metres, allowance, score);
  return score;
}

}  // namespace

std::vector<Score> read_midi(std::string_view bytes, Allowance& allowance) {
  const MidiFile file = parse_midi_file(bytes, allowance);
  std::vector<Score> scores;
  if (file.format < 2) {
    scores.push_back(score_of(file, file.tracks, allowance));
  } else {
    for (const auto& track : file.tracks) scores.push_back(score_of(file, {&track, 1}, allowance));
  }
  return scores;
}

}  // namespace tarrean
