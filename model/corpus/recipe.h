#pragma once

#include <bitset>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/range.h"
#include "model/corpus/library.h"
#include "model/weights/model_file.h"

namespace tarrean {

/// Which music teaches which style. docs/training.md describes the file.
struct Recipe {
  struct Set {
    TrainingSet credit;
    MusicSource source;
  };

  /// The passages of one set that suit one style.
  struct Take {
    std::size_t set = 0;
    double share = 0;  // of all the words trained on; 0: as many as it has
    double least_in_scale = 0;
    double most_clash = 1;
    double most_onsets_a_second = 1e9;
    Range onsets_a_beat{0, 100};
    double least_on_grid = 0;
    std::bitset<part_count> parts = ~0ULL;  // that are kept
    bool four_four_with_drums = false;
    std::optional<std::size_t> drums_from;  // a set: arrange the passages for a band over its drumming
  };

  /// What is left unset is measured from the music.
  struct Style {
    std::string name;
    int slot = 0;
    bool playable = true;  // otherwise its music only teaches the network
    std::optional<double> tempo;
    std::vector<Metre> metres;
    std::vector<int> programs;  // of the first parts
    std::optional<LevelRange> energy, pitch_register, tension;
    bool sustained = false;
    std::optional<double> temperature, top_p;
    std::optional<double> clearest_share;  // of its pieces, which give outlines
    std::string arrangement;
    std::vector<Take> takes;
  };

  std::vector<Set> sets;
  std::vector<Style> styles;
  std::string text;
};

/// One style from all that is in the folders.
Recipe plain_recipe(const std::vector<std::filesystem::path>& folders, const std::string& name, int slot);

/// The sets' folders lie in `data`. Throws UserError.
Recipe parse_recipe(const std::string& text, const std::string& file_name, const std::filesystem::path& data);

}  // namespace tarrean
