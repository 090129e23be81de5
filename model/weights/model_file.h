#pragma once

#include <string>
#include <vector>

#include "model/weights/network_layout.h"
#include "model/weights/style_info.h"

namespace tarrean {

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

  /// Throws UserError when there is no such style.
  const StyleInfo& style(std::string_view name) const;
};

/// Adds the sets that it lacks: an adapted model still owes its credits to the music that it first learned
/// from.
void add_credits(ModelFile& model, const std::vector<TrainingSet>& sets);

std::string encode_model(const ModelFile& model);

/// Throws UserError, beginning with `name`.
ModelFile decode_model(std::string_view bytes, std::string_view name, Unpack unpack = Unpack::now);

/// Of the style of that name in any letter case, or of the first for an empty one. Throws UserError.
std::size_t index_of_style(std::span<const std::string_view> names, std::string_view name);

}  // namespace tarrean
