#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/weights/network_layout.h"
#include "model/words/setting.h"

namespace tarrean {

/// The levels to which a control's 0 and 1 lead.
using LevelRange = std::array<double, 2>;

/// One of the manners in which a network can play.
struct StyleInfo {
  std::string name;
  int slot = 0;  // its value of `Conditions::style`
  double tempo = 96;
  std::vector<Metre> metres{{4, 4}};  // each new piece draws one
  std::array<int, part_count> programs{};
  std::array<bool, part_count> parts{true, true, true, false};
  LevelRange energy{6, 16};
  LevelRange pitch_register{6, 14};
  LevelRange tension{0, 6};
  bool sustained = false;  // harmony rings on, as under a piano's pedal

  bool is_melody_alone() const { return parts == std::array{true, false, false, false}; }
};

struct TrainingSet {
  std::string name;
  std::string licence;
  std::string credit;
};

enum class NetworkKind : std::uint8_t { tarrean, gru };

struct ModelFile {
  NetworkSizes sizes;             // TARREAN's
  std::vector<StyleInfo> styles;  // a path alone plays the first
  std::vector<TrainingSet> sets;
  std::string recipe;  // the text of the recipe that it was trained by, if any
  Tensors weights;
  NetworkKind network = NetworkKind::tarrean;
};

/// Adds the sets that it lacks: an adapted model still owes its credits to the music that it first learned
/// from.
void add_credits(ModelFile& model, const std::vector<TrainingSet>& sets);

std::string encode_model(const ModelFile& model);

/// Throws UserError, beginning with `name`.
ModelFile decode_model(std::string_view bytes, std::string_view name);

/// Where a style's name or a model's path leads.
struct StyleSource {
  std::string file;   // a path; or for a model that ships, empty or "<song>"
  std::string style;  // empty: the first
};

/// "piano", "mine.safetensors" or "mine.safetensors#calm". Throws UserError.
StyleSource find_style(const std::string& name_or_path);
ModelFile read_model(const std::string& file);

/// Throws UserError when there is no such style.
const StyleInfo& style_named(const std::vector<StyleInfo>& styles, std::string_view name);

}  // namespace tarrean
