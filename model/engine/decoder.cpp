#include "model/engine/decoder.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "model/engine/kernels.h"

namespace tarrean {

Decoder::Decoder(const EngineWeights& weights)
    : weights_(weights),
      ring_(weights.engine->new_ring()),
      workspace_(weights.engine->new_workspace(1)),
      slots_(weights.sizes.window + spare_slots),
      shared_(weights.sizes.reader_width()),
      hidden_(shared_.size()),
      active_(shared_.size()),
      logits_(largest_field) {}

StepRow Decoder::next_row(const Features& features) {
  behind_ = std::max(0, behind_ - 1);
  return {ring_.get(), std::exchange(next_slot_, (next_slot_ + 1) % slots_), &features, shared_.data()};
}

void Decoder::step(const Features& features) {
  const StepRow row = next_row(features);
  if (!StepGatherer::current || !StepGatherer::current->step_with_others(weights_.engine, row))
    workspace_->step({&row, 1});
  begin_word();
}

void Decoder::prime(std::span<const Features> words) {
  const std::unique_ptr<Workspace> workspace = weights_.engine->new_workspace(spare_slots);
  std::vector<StepRow> rows;
  for (const Features& word : words) {
    rows.push_back(next_row(word));
    if (&word != &words.back()) rows.back().result = nullptr;
    if (rows.size() < spare_slots && !rows.back().result) continue;
    workspace->step(rows);
    rows.clear();
  }
  begin_word();
}

void Decoder::cut_back(int words) {
  if (words < 0 || behind_ + words > most_cut_back)
    throw std::logic_error("the ring no longer holds those words");
  behind_ += words;
  next_slot_ = (next_slot_ + slots_ - words) % slots_;
}

void Decoder::begin_word() { std::ranges::copy(shared_, hidden_.begin()); }

std::span<const float> Decoder::read(Field field, const Links& links) {
  kernels::add_rows(hidden_, weights_.link_table.data(), links);
  kernels::relu(hidden_, active_.data());
  kernels::multiply(weights_.heads[index_of(field)], active_.data(), 1, logits_.data());
  return std::span(logits_).first(size_of(field));
}

}  // namespace tarrean
