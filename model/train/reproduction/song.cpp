#include "model/train/reproduction/song.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/measure/figures.h"

namespace tarrean {
namespace {

constexpr int whole_note = 4 * pulses_a_quarter;

int pulses_of(double quarters) { return int(std::lround(quarters * pulses_a_quarter)); }

/// Each note has its accidental, so that none carries over.
std::string abc_pitch(int pitch) {
  constexpr std::array names{"=C", "^C", "=D", "_E", "=E", "=F", "^F", "=G", "_A", "=A", "_B", "=B"};
  const int octave = pitch / 12 - 5;
  return names[pitch % 12] + std::string(std::abs(octave), octave < 0 ? ',' : '\'');
}

/// In sixteenth notes.
std::string abc_length(int pulses) {
  const int common = std::gcd(pulses, pulses_a_sixteenth);
  if (common == pulses_a_sixteenth) return std::to_string(pulses / common);
  return fmt::format("{}/{}", pulses / common, pulses_a_sixteenth / common);
}

std::string abc_bars(const Song& song) {
  std::string text;
  auto note = song.notes.begin();
  int now = 0, metre = 0;
  for (int count = 0; const int length : song.bars) {
    const int common = std::gcd(length, pulses_a_quarter), end = now + length;
    if (std::exchange(metre, length) != length)
      text += fmt::format("[M:{}/{}] ", length / common, whole_note / common);
    while (now < end) {
      const bool sounding = note != song.notes.end() && note->onset <= now;
      const int until = std::min(end, sounding ? note->end() : note != song.notes.end() ? note->onset : end);
      text += (sounding ? abc_pitch(note->pitch) : "z") + abc_length(until - now);
      text += sounding && until < note->end() ? "- " : " ";
      if (sounding && until == note->end()) ++note;
      now = until;
    }
    text += ++count % 4 == 0 && count < std::ssize(song.bars) ? "|\n" : "| ";
  }
  return text;
}

}  // namespace

void Song::tidy() {
  std::ranges::stable_sort(notes, {}, &GridNote::onset);
  notes = top_line(notes);
  const int length = std::reduce(bars.begin(), bars.end());
  std::erase_if(notes, [&](const GridNote& note) { return note.onset >= length; });
  for (std::size_t i = 0; i < notes.size(); ++i)
    notes[i].length =
        std::min(notes[i].length, (i + 1 < notes.size() ? notes[i + 1].onset : length) - notes[i].onset);
  const int last_sound = notes.empty() ? 0 : notes.back().end();
  for (int end = length; !bars.empty() && end - bars.back() >= last_sound; bars.pop_back())
    end -= bars.back();
}

std::optional<Song> song_of(const Score& score) {
  Song song;
  for (const Score::Bar& bar : score.bars) {
    const int length = pulses_of(bar.onset + bar.length) - pulses_of(bar.onset);
    if (length > 0) song.bars.push_back(length);
  }
  for (const Score::Note& note : score.notes) {
    if (!score.parts[note.part].drums)
      song.notes.push_back({pulses_of(note.onset), std::max(1, pulses_of(note.duration)), note.pitch});
  }
  song.tidy();
  if (song.notes.empty()) return std::nullopt;
  return song;
}

std::string abc_of(std::span<const Song> songs, const std::string& title) {
  std::string text;
  for (int number = 1; const Song& song : songs)
    text += fmt::format("X:{0}\nT:{1} {0}\nL:1/16\nK:C\n{2}\n\n", number++, title, abc_bars(song));
  return text;
}

}  // namespace tarrean
