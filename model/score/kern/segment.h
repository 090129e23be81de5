#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/score/kern/spines.h"
#include "model/score/written/written_bar.h"

namespace tarrean {

/// One piece of a Humdrum file: the lines from "**kern" to the "*-" that ends the last spine.
class KernSegment {
 public:
  using Tokens = std::span<const std::string_view>;

  KernSegment(std::size_t spine_count, Allowance& allowance);

  /// A line that is not a comment.
  void read(Tokens tokens);
  std::size_t open_spines() const { return spines_.size(); }
  Score score() &&;

 private:
  struct Section {
    std::string_view label;
    std::size_t first_bar = 0;
  };

  void name_spines(Tokens tokens);
  void read_interpretation(std::string_view token, const Spine& spine);
  void read_section(std::string_view text);
  void read_barline(std::string_view token);
  bool read_lead_in(Tokens tokens);
  void read_data(Tokens tokens);
  bool read_notes(std::string_view token, Spine& spine);
  void begin_bar();
  std::vector<std::size_t> listed_order() const;

  Allowance& allowance_;
  std::vector<Spine> spines_;
  Score score_;
  std::vector<WrittenBar> bars_{1};  // the last is being read, and its length is the time of the next line
  Metre metre_;
  std::vector<Section> sections_;
  std::string_view section_list_;  // "A,A,B"
};

}  // namespace tarrean
