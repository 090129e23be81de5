#pragma once

#include "model/train/layers.h"
#include "model/train/reproduction/experiment.h"

namespace tarrean {

/// Each of the paper's variants: the layers that play, between tables and heads for whole songs.
class SongNetwork {
 public:
  SongNetwork(const Variant& variant, const Preset& preset, const SongCode& code, at::Device device);

  Tensors first_weights(std::uint64_t seed) const;

  /// A song's tokens, with their cues if this variant takes them.
  std::vector<Token> read(const Song& song, int shift) const;

  /// Of each of `next`, given `last` and all before. Both are [lanes, segment].
  at::Tensor nats(const Parameters& parameters, std::span<const Token> last, std::span<const Token> next,
                  int lanes, Layers::Memory& memory, double dropout) const;

  /// With no truncation and no grammar.
  std::vector<Song> compose(const Parameters& parameters, const SongSampling& sampling,
                            std::uint64_t seed) const;

 private:
  at::Tensor hidden(const Parameters& parameters, std::span<const Token> last, std::span<const Token> next,
                    int lanes, Layers::Memory& memory, double dropout) const;
  /// `hidden` has the fields before `field - 1` in it, and gains that one.
  at::Tensor logits(const Parameters& parameters, at::Tensor& hidden, std::span<const Token> next,
                    int field) const;
  int row_of(const Token& token, int field) const { return first_rows_[field] + 1 + token.fields[field]; }
  int fields() const { return int(code_.field_sizes().size()); }

  const SongCode& code_;
  NetworkSizes sizes_;
  bool gates_, cues_;
  Layers layers_;
  std::vector<int> first_rows_;  // of each field in the tables, then of the shifts, then of the cues
};

}  // namespace tarrean
