#include "model/score/midi/midi_file.h"

#include <algorithm>
#include <unordered_map>

namespace tarrean {
namespace {

class TrackParser {
 public:
  TrackParser(std::string_view bytes, std::size_t number, Allowance& allowance)
      : rest_(bytes), number_(number), allowance_(allowance) {}

  MidiFile::Track parse() && {
    while (!rest_.empty()) {
      tick_ += variable_length();
      if (rest_.starts_with("\xff\x2f")) break;
      event();
    }
    for (auto& [key, held] : held_) {
      while (!held.notes.empty()) release(held);
    }
    return std::move(track_);
  }

 private:
  /// The notes that sound on one key of one channel. The oldest ends first.
  struct Held {
    std::vector<std::size_t> notes;
    std::size_t oldest = 0;
  };

  UserError damaged(std::string_view cause) const {
    return UserError("track {} {} at tick {}; export the file again", number_, cause, tick_);
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw damaged("is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  int byte() { return std::uint8_t(take(1)[0]); }

  /// Some sequencers write a velocity or controller value past 127.
  int data_byte() { return std::min(byte(), 127); }

  std::uint32_t variable_length() {
    std::uint32_t value = 0;
    for (int i = 0; i < 4; ++i) {
      const int next = byte();
      value = value << 7 | (next & 0x7f);
      if (next < 0x80) return value;
    }
    throw damaged("has a number longer than four bytes");
  }

  void event() {
    const bool has_status = rest_.empty() || (rest_[0] & 0x80) != 0;
    const int status = has_status ? byte() : running_status_;
    if (status == 0) throw damaged("has data with no status byte");
    if (status < 0xf0) return channel_event(running_status_ = status);
    if (status == 0xff) return meta_event();
    if (status != 0xf0 && status != 0xf7) {
      throw damaged(fmt::format("has the status byte 0x{:X}, which no MIDI file may hold,", status));
    }
    take(variable_length());
  }

  void meta_event() {
    const int type = byte();
    allowance_.spend(1);
    track_.metas.push_back({tick_, type, take(variable_length())});
  }

  void channel_event(int status) {
    const int kind = status & 0xf0, channel = status & 0x0f;
    const int first = data_byte();
    const int second = kind == 0xc0 || kind == 0xd0 ? 0 : data_byte();
    if (kind == 0xc0) {
      allowance_.spend(1);
      track_.programs.push_back({tick_, channel, first});
    } else if (kind == 0x90 && second > 0) {
      allowance_.spend(1);
      held_[channel * 128 + first].notes.push_back(track_.notes.size());
      track_.notes.push_back({tick_, tick_, channel, first, second});
    } else if (kind == 0x80 || kind == 0x90) {
      release(held_[channel * 128 + first]);
    }
  }

  void release(Held& held) {
    if (held.notes.empty()) return;
    track_.notes[held.notes[held.oldest++]].end = tick_;
    if (held.oldest < held.notes.size()) return;
    held.notes.clear();
    held.oldest = 0;
  }

  std::string_view rest_;
  std::size_t number_;
  Allowance& allowance_;
  std::int64_t tick_ = 0;
  int running_status_ = 0;
  std::unordered_map<int, Held> held_;
  MidiFile::Track track_;
};

void read_division(std::string_view division, MidiFile& file) {
  file.timed_in_seconds = (division[0] & 0x80) != 0;
  const int frames = -std::int8_t(division[0]);
  file.ticks_a_quarter = file.timed_in_seconds
                             ? (frames == 29 ? 29.97 : frames) * std::uint8_t(division[1]) / 2
                             : big_endian(division);
  if (file.ticks_a_quarter == 0) throw UserError("the header gives 0 ticks a quarter; export the file again");
}

}  // namespace

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t value = 0;
  for (const char byte : bytes) value = value << 8 | std::uint8_t(byte);
  return value;
}

MidiFile parse_midi_file(std::string_view bytes, Allowance& allowance) {
  constexpr std::size_t chunk_head = 8, header = 14;
  if (!bytes.starts_with("MThd")) throw UserError("not a MIDI file: it does not begin with MThd");
  if (bytes.size() < header) throw UserError("the header is cut short; export the file again");
  MidiFile file{.format = int(big_endian(bytes.substr(8, 2)))};
  if (file.format > 2) throw UserError("MIDI format {} is unknown; save it as format 0 or 1", file.format);
  const std::size_t promised = big_endian(bytes.substr(10, 2));
  read_division(bytes.substr(12, 2), file);
  while (file.tracks.size() < promised) {
    const std::size_t length = bytes.size() < chunk_head ? 0 : big_endian(bytes.substr(4, 4));
    if (chunk_head + length > bytes.size()) {
      throw UserError("the file is cut short in track {} of {}; copy or export it again",
                      file.tracks.size() + 1, promised);
    }
    if (bytes.starts_with("MTrk")) {
      file.tracks.push_back(
          TrackParser(bytes.substr(chunk_head, length), file.tracks.size() + 1, allowance).parse());
    }
    bytes.remove_prefix(chunk_head + length);
  }
  return file;
}

}  // namespace tarrean
