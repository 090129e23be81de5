#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/score/abc/voice.h"

namespace tarrean {

/// One ABC tune: hands its fields and music to the voices that they belong to.
class AbcTune {
 public:
  AbcTune(AbcSettings file_settings, Allowance& allowance)
      : settings_(std::move(file_settings)), allowance_(allowance) {}

  void read_field(char name, std::string_view text);
  void read_music(std::string_view line);
  bool has_key() const { return has_key_; }
  const AbcSettings& settings() const { return settings_; }
  Score score() &&;

 private:
  AbcVoice& voice();
  void choose_voice(std::string_view text);
  void end_header();
  void read_directive(std::string_view text);
  void read_midi_directive(Cursor text);
  void label_part(std::string_view text);
  template <class Change>
  void set(Change change);

  AbcSettings settings_;
  Allowance& allowance_;
  std::vector<AbcVoice> voices_;
  std::map<std::string_view, std::size_t> voice_ids_;
  std::size_t current_ = 0;
  bool has_key_ = false;
  bool in_voice_ = false;  // until then, fields hold for every voice
  char label_ = 0;
  std::string_view title_, tempo_;
  std::string part_order_;
};

}  // namespace tarrean
