#include "model/score/abc/tune.h"

#include <algorithm>

#include "base/text.h"
#include "model/score/abc/perform_voices.h"

namespace tarrean {

template <class Change>
void AbcTune::set(Change change) {
  if (in_voice_) return change(voice().settings);
  allowance_.spend(voices_.size());
  change(settings_);
  for (AbcVoice& each : voices_) change(each.settings);
}

void AbcTune::read_field(char name, std::string_view text) {
  text = trimmed(text);
  if (name == 'T' && title_.empty()) title_ = text;
  if (name == 'M') set([metre = abc_metre(text)](AbcSettings& s) { s.metre = metre; });
  if (name == 'L') set([unit = abc_unit(text)](AbcSettings& s) { s.unit = unit; });
  if (name == 'K')
    set([&](AbcSettings& s) {
      allowance_.spend(text.size());
      read_abc_key(text, s.tuning);
    });
  if (name == 'V') choose_voice(text);
  if (name == 'I') read_directive(text);
  if (has_key_) {
    if (name == 'w') voice().settings.part.sung = true;
    if (name == 'P') label_part(text);
    if (const auto tempo = name == 'Q' ? abc_tempo(text, voice().settings.unit) : std::nullopt)
      voice().set_tempo(*tempo);
    return;
  }
  // The Nottingham collection gives the order of parts in Y:.
  if (name == 'Y' || (name == 'P' && part_order_.empty())) part_order_ = abc_part_order(text, allowance_);
  if (name == 'Q') tempo_ = text;
  if (name == 'K') end_header();
}

void AbcTune::end_header() {
  has_key_ = true;
  current_ = 0;
  set([](AbcSettings& s) {
    if (s.unit == 0) s.unit = s.metre && s.metre->quarters() < 3 ? 0.25 : 0.5;
  });
  read_field('Q', tempo_);
}

void AbcTune::read_music(std::string_view line) {
  for (Cursor cursor(line); cursor.take_any(" \t"), !cursor.done();) {
    in_voice_ = true;
    if (const auto field = voice().read_music(cursor)) read_field(field->front(), field->substr(2));
  }
}

AbcVoice& AbcTune::voice() {
  if (voices_.empty()) voices_.emplace_back(settings_, allowance_);
  return voices_[current_];
}

void AbcTune::choose_voice(std::string_view text) {
  const std::string_view id = text.substr(0, text.find_first_of(" \t"));
  // Music that came before any V: is voice 1.
  if (voice_ids_.empty() && !voices_.empty() &&
      (voices_[0].bars.size() > 1 || !voices_[0].bars[0].notes.empty())) {
    voice_ids_.emplace("1", 0);
  }
  const auto [entry, is_new] = voice_ids_.emplace(id, voice_ids_.size());
  current_ = entry->second;
  if (current_ == voices_.size()) {
    check_parts(current_ + 1);
    allowance_.spend(1);
    voices_.emplace_back(settings_, allowance_);
    if (label_ != 0) voice().labels[label_] = 0;
  }
  AbcSettings& chosen = voice().settings;
  if (is_new) chosen.part.name = id;
  read_abc_voice(text.substr(id.size()), chosen.tuning, chosen.part.name);
  in_voice_ = has_key_;
}

void AbcTune::read_directive(std::string_view text) {
  using enum AbcSettings::Accidentals;
  Cursor cursor(text);
  if (cursor.skip("MIDI")) return read_midi_directive(cursor);
  if (!cursor.skip("propagate-accidentals")) return;
  const std::string_view value = trimmed(cursor.rest());
  set([&](AbcSettings& s) {
    s.accidentals = value == "not" ? own_note : value == "octave" ? own_octave : every_octave;
  });
}

void AbcTune::read_midi_directive(Cursor text) {
  text.take_any(" \t=");
  const std::string_view command = text.take_any("abcdefghijklmnopqrstuvwxyz");
  const auto next_number = [&] {
    text.take_any(" \t");
    return parse_number(text.take_any("+-0123456789"));
  };
  const auto first = next_number(), second = next_number();
  if (!first) return;
  AbcSettings* target = voice_ids_.empty() && !in_voice_ ? nullptr : &voice().settings;
  // "program 2 40" names a channel, and voices take the channels in turn.
  if (second && !in_voice_ && *first >= 1 && *first <= double(voices_.size())) {
    target = &voices_[std::size_t(*first) - 1].settings;
  }
  const auto change = [&](AbcSettings& s) {
    if (command == "program") s.part.program = int(std::clamp(second.value_or(*first), 0.0, 127.0));
    if (command == "channel") s.part.drums = *first == 10;
    if (command == "transpose") s.tuning.midi_semitones = *first;
    if (command == "rtranspose") s.tuning.midi_semitones += *first;
  };
  target ? change(*target) : set(change);
}

void AbcTune::label_part(std::string_view text) {
  if (part_order_.empty() || text.size() != 1) return;
  label_ = text[0];
  // A label holds for every voice, unless the voice comes to it again by itself.
  voice().labels.erase(label_);
  allowance_.spend(voices_.size());
  for (AbcVoice& each : voices_) {
    each.end_bar();
    each.labels.emplace(label_, each.bars.size() - 1);
  }
}

Score AbcTune::score() && {
  Score score = perform_voices(voices_, part_order_, allowance_);
  score.title = title_;
  return score;
}

}  // namespace tarrean
