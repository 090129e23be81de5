#include "model/train/swung_positions.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/words/chord.h"
#include "model/words/example.h"

namespace tarrean {
namespace {

std::set<int> swung_positions_in(const Corpus& corpus) {
  std::set<int> positions;
  for (const Selection& selection : corpus.selections) {
    for (const Passage& passage : selection.passages[training]) {
      for (const GridNote& note : passage.notes) {
        if (note.onset % 3 != 0 && note.onset % 4 != 0) positions.insert(note.onset % pulses_a_quarter);
      }
    }
  }
  return positions;
}

/// The rows of each tensor that are read while a note at `position` is played, cued and played again.
std::map<std::string, std::vector<int>> rows_for(int position) {
  std::map<std::string, std::vector<int>> rows{{"heads.position.out", {position}},
                                               {"heads.position.bias", {position}}};
  Setting setting{BarShape{pulses_a_quarter}.beat(0), {.bars_back = 1}};
  setting.conditions.likeness.fill(Likeness::exact);
  ExampleMaker maker;
  for (int bar = 0; bar < 3; ++bar) {
    for (const Word& word : {make_beat_word(100, no_chord), make_note_word({position, 2}, 0)}) {
      const Example example = maker.next({word, setting});
      std::ranges::copy(example.features, std::back_inserter(rows["features.table"]));
      for (const Links& links : example.links)
        std::ranges::copy(links, std::back_inserter(rows["reader.table"]));
    }
  }
  return rows;
}

}  // namespace

void prepare_swung_positions(const Corpus& corpus, Tensors& weights) {
  for (const int position : swung_positions_in(corpus)) {
    const auto straight = rows_for(position / pulses_a_sixteenth * pulses_a_sixteenth);
    for (const auto& [name, rows] : rows_for(position)) {
      Tensor& tensor = weights.at(name);
      const auto width = std::ssize(tensor.values) / tensor.shape[0];
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const int source = straight.at(name)[i];
        if (source != rows[i])
          std::copy_n(&tensor.values[source * width], width, &tensor.values[rows[i] * width]);
      }
    }
  }
}

}  // namespace tarrean
