#include "model/engine/agreement.h"

#include <algorithm>
#include <cmath>

#include "model/engine/decoder.h"
#include "model/engine/distribution.h"
#include "model/words/random.h"

namespace tarrean {

double divergence(std::span<const float> reference, std::span<const float> logits) {
  const double reference_top = std::ranges::max(reference), top = std::ranges::max(logits);
  double reference_sum = 0, sum = 0, nats = 0;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    const double expected = reference[i] - reference_top, found = logits[i] - top;
    reference_sum += std::exp(expected);
    sum += std::exp(found);
    nats += std::exp(expected) * (expected - found);
  }
  return nats / reference_sum + std::log(sum / reference_sum);
}

double disagreement(const EngineWeights& reference, const EngineWeights& other, std::size_t trial_words) {
  constexpr std::size_t together = 16;
  Decoder leader(reference), follower(other);
  Context context;
  Random random(1);
  Setting setting{{}, {0, energy_levels / 2, mood_levels / 2, register_levels / 2, 2}};
  std::array<double, field_count> nats{}, counts{};
  std::vector<Features> words;
  for (int beats = 0; words.size() < trial_words;) {
    leader.step(words.emplace_back(context.features(setting.conditions)));
    if (words.size() % together == 0) {
      follower.cut_back(together - 1);
      follower.prime(std::span(words).last(together));
    } else {
      follower.step(words.back());
    }
    Word word;
    Field before = Field::type;
    const auto compare = [&](Field field) {
      const Links links = context.links(field, before, word, setting);
      const std::span<const float> logits = leader.read(field, links);
      nats[index_of(field)] += divergence(logits, follower.read(field, links));
      ++counts[index_of(field)];
      word[field] =
          Distribution(logits, 1).draw(~Allowed() >> (largest_field - logits.size()), 1, random.uniform());
      before = field;
    };
    compare(Field::type);
    if (word.type() == beat_word) setting.place = BarShape().beat(beats++ % 4);
    for (const Field field : fields_after(word.type())) compare(field);
    context.add(word, setting);
  }
  double worst = 0;
  for (int field = 0; field < field_count; ++field) {
    if (std::isnan(nats[field])) return nats[field];
    worst = std::max(worst, nats[field] / std::max(1.0, counts[field]));
  }
  return worst;
}

}  // namespace tarrean
