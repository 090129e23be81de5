#include "model/train/reproduction/song_code.h"

#include <algorithm>
#include <set>

namespace tarrean {

SongCode::SongCode(std::span<const Song> songs, Encoding encoding) : encoding_(encoding) {
  std::set<Event> seen;
  for (const Song& song : songs) {
    for (int shift = -widest_shift; shift <= widest_shift; ++shift) {
      for (const Event& event : events_of(song, shift)) seen.insert(event);
    }
  }
  vocabulary_.assign(seen.begin(), seen.end());
  field_sizes_ = {int(vocabulary_.size())};
  if (encoding == Encoding::compound) {
    field_sizes_ = {end_type + 1, first_of(pitch), first_of(duration) - first_of(pitch),
                    first_of(ending) - first_of(duration)};
  }
}

int SongCode::index_of(Event event) const {
  return int(std::lower_bound(vocabulary_.begin(), vocabulary_.end(), event) - vocabulary_.begin());
}

bool SongCode::uses(int first, int field) const {
  return field == type_field || first == (field == beat_field ? metrical_type : note_type);
}

Token SongCode::end() const {
  Token token;
  token.fields[0] = encoding_ == Encoding::remi ? first_of(ending) : end_type;
  return token;
}

std::vector<SongCode::Event> SongCode::events_of(const Song& song, int shift) {
  std::vector<Event> events;
  auto note = song.notes.begin();
  for (int start = 0; const int length : song.bars) {
    events.push_back({bar, length});
    for (; note != song.notes.end() && note->onset < start + length; ++note) {
      events.push_back({position, note->onset - start});
      events.push_back({pitch, std::clamp(note->pitch + shift, 0, 127)});
      events.push_back({duration, note->length});
    }
    start += length;
  }
  events.push_back({ending, 0});
  return events;
}

std::vector<Token> SongCode::encode(const Song& song, int shift) const {
  std::vector<Token> tokens;
  for (const Event& event : events_of(song, shift)) {
    if (encoding_ == Encoding::remi || event.kind != duration) tokens.push_back({.shift = shift});
    auto& fields = tokens.back().fields;
    const int index = index_of(event);
    if (encoding_ == Encoding::remi) {
      fields[0] = index;
    } else if (event.kind == ending) {
      fields[type_field] = end_type;
    } else if (event.kind == pitch || event.kind == duration) {
      fields[type_field] = note_type;
      fields[event.kind == pitch ? pitch_field : duration_field] = index - first_of(event.kind);
    } else {
      fields[type_field] = metrical_type;
      fields[beat_field] = index;
    }
  }
  return tokens;
}

std::vector<SongCode::Event> SongCode::events_of(std::span<const Token> tokens) const {
  std::vector<Event> events;
  for (const Token& token : tokens) {
    const auto& fields = token.fields;
    if (encoding_ == Encoding::remi) {
      events.push_back(vocabulary_[fields[0]]);
    } else if (fields[type_field] == metrical_type) {
      events.push_back(vocabulary_[fields[beat_field]]);
    } else if (fields[type_field] == note_type) {
      events.push_back(vocabulary_[first_of(pitch) + fields[pitch_field]]);
      events.push_back(vocabulary_[first_of(duration) + fields[duration_field]]);
    }
  }
  return events;
}

Song SongCode::decode(std::span<const Token> tokens) const {
  const std::vector<Event> events = events_of(tokens);
  Song song;
  int start = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i].kind == bar) {
      if (!song.bars.empty()) start += song.bars.back();
      song.bars.push_back(events[i].value);
    }
    const bool is_note =
        i >= 2 && events[i - 2].kind == position && events[i - 1].kind == pitch && events[i].kind == duration;
    if (is_note && !song.bars.empty() && events[i - 2].value < song.bars.back())
      song.notes.push_back({start + events[i - 2].value, events[i].value, events[i - 1].value});
  }
  song.tidy();
  return song;
}

}  // namespace tarrean
