#include "model/train/reproduction/song_network.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/linear.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>

#include "model/train/reproduction/song_cues.h"
#include "model/words/random.h"

namespace tarrean {
namespace {

constexpr int most_composing_lanes = 50;
constexpr std::size_t most_song_tokens = 2000;
/// These set the key, and are drawn at a temperature of 1: a lower one would favour the commonest keys.
constexpr std::size_t opening_tokens = 12;

int draw_from(std::span<const float> probabilities, Random& random) {
  double left = random.uniform();
  const auto drawn =
      std::ranges::find_if(probabilities, [&](float probability) { return (left -= probability) < 0; });
  return int((drawn == probabilities.end() ? std::ranges::max_element(probabilities) : drawn) -
             probabilities.begin());
}

std::string head_of(int field) { return "heads." + std::to_string(field); }

}  // namespace

SongNetwork::SongNetwork(const Variant& variant, const Preset& preset, const SongCode& code,
                         at::Device device)
    : code_(code),
      sizes_(preset.sizes),
      gates_(variant.gates),
      cues_(variant.cues),
      layers_(sizes_, {variant.gates, variant.rms_norm, variant.gates && preset.post_norm}, device),
      first_rows_{0} {
  for (const int size : code.field_sizes()) first_rows_.push_back(first_rows_.back() + 1 + size);
  first_rows_.push_back(first_rows_.back() + 2 * SongCode::widest_shift + 1);
}

std::vector<Token> SongNetwork::read(const Song& song, int shift) const {
  std::vector<Token> tokens = code_.encode(song, shift);
  if (!cues_) return tokens;
  SongCues cues(code_);
  for (Token& token : tokens) token.cues = cues.after(token);
  return tokens;
}

Tensors SongNetwork::first_weights(std::uint64_t seed) const {
  Tensors weights = initial_weights(sizes_, seed);
  std::erase_if(weights, [&](const auto& entry) {
    const std::string& name = entry.first;
    const bool of_gate =
        name.ends_with(".gates") || name.ends_with(".gates_bias") || name.ends_with(".candidate");
    return name.starts_with("heads.") || (of_gate && !gates_);
  });
  Random random(mix(seed, 1));
  const auto draw = [&](const std::string& name, std::vector<std::int64_t> shape, double reach) {
    Tensor& tensor =
        weights[name] = {shape, std::vector<float>(shape.front() * (shape.size() > 1 ? shape[1] : 1))};
    for (float& value : tensor.values) value = float(random.between(-reach, reach));
  };
  const int reader = sizes_.reader_width();
  draw("features.table", {first_rows_.back() + (cues_ ? SongCues::rows(code_) : 0), sizes_.width},
       1 / std::sqrt(fields() + cues_ * Token::cue_count));
  weights.erase("reader.table");
  if (fields() > 1) draw("reader.table", {first_rows_[fields() - 1], reader}, 0.4);
  for (int field = 0; field < fields(); ++field) {
    draw(head_of(field) + ".out", {code_.field_sizes()[field], reader}, 0.5 / std::sqrt(reader));
    draw(head_of(field) + ".bias", {code_.field_sizes()[field]}, 0);
  }
  return weights;
}

at::Tensor SongNetwork::hidden(const Parameters& parameters, std::span<const Token> last,
                               std::span<const Token> next, int lanes, Layers::Memory& memory,
                               double dropout) const {
  std::vector<std::int64_t> rows;
  for (std::size_t i = 0; i < last.size(); ++i) {
    for (int field = 0; field < fields(); ++field) rows.push_back(row_of(last[i], field));
    rows.push_back(first_rows_[fields()] + SongCode::widest_shift + next[i].shift);
    if (!cues_) continue;
    for (const int cue : last[i].cues) rows.push_back(first_rows_.back() + cue);
  }
  const at::Tensor input = at::dropout(
      sum_rows(parameters.at("features.table"), rows, int(rows.size() / last.size())), dropout, true);
  return layers_.read(layers_.apply(parameters, input, lanes, memory, dropout), parameters.at("reader.gain"),
                      parameters.at("reader.in"));
}

at::Tensor SongNetwork::logits(const Parameters& parameters, at::Tensor& hidden, std::span<const Token> next,
                               int field) const {
  if (field > 0) {
    std::vector<std::int64_t> rows;
    for (const Token& token : next) rows.push_back(row_of(token, field - 1));
    hidden = hidden + sum_rows(parameters.at("reader.table"), rows, 1);
  }
  return at::linear(hidden.relu(), parameters.at(head_of(field) + ".out"),
                    parameters.at(head_of(field) + ".bias"));
}

at::Tensor SongNetwork::nats(const Parameters& parameters, std::span<const Token> last,
                             std::span<const Token> next, int lanes, Layers::Memory& memory,
                             double dropout) const {
  at::Tensor state = hidden(parameters, last, next, lanes, memory, dropout), sum;
  for (int field = 0; field < fields(); ++field) {
    std::vector<std::int64_t> targets;
    for (const Token& token : next) targets.push_back(token.fields[field]);
    const at::Tensor of_field =
        at::cross_entropy_loss(logits(parameters, state, next, field).to(at::kFloat),
                               to_torch(targets, state.device()), {}, at::Reduction::None, Token::unused);
    sum = sum.defined() ? sum + of_field : of_field;
  }
  return sum;
}

// Each lane composes song after song, as in training. Its first, which began from an empty memory, is
// dropped. It then gives a fixed number, so that short songs are not favoured.
std::vector<Song> SongNetwork::compose(const Parameters& parameters, const SongSampling& sampling,
                                       std::uint64_t seed) const {
  const c10::NoGradGuard no_gradients;
  const int count = sampling.songs, lanes = std::min(count, most_composing_lanes);
  std::vector<Song> songs(count);
  std::vector<int> places(lanes);  // in `songs`, of each lane's present song
  for (int lane = 0; lane < lanes; ++lane) places[lane] = lane - lanes;
  std::vector<std::vector<Token>> drafts(lanes);
  std::vector<Token> last(lanes, code_.end());
  std::vector<SongCues> cues(lanes, SongCues(code_));
  Layers::Memory memory;
  Random random(seed);
  while (std::ranges::min(places) < count) {
    std::vector<Token> next(lanes);
    at::Tensor state = hidden(parameters, last, next, lanes, memory, 0);
    Tensor temperatures{{lanes, 1}};
    for (const std::vector<Token>& draft : drafts)
      temperatures.values.push_back(draft.size() < opening_tokens ? 1 : float(sampling.temperature));
    const at::Tensor divisors = to_torch(temperatures, state.device());
    for (int field = 0; field < fields(); ++field) {
      const Tensor odds = from_torch(logits(parameters, state, next, field).div(divisors).softmax(-1));
      const std::size_t size = odds.shape[1];
      for (int lane = 0; lane < lanes; ++lane) {
        if (code_.uses(next[lane].fields[0], field))
          next[lane].fields[field] = draw_from(std::span(odds.values).subspan(lane * size, size), random);
      }
    }
    for (int lane = 0; lane < lanes; ++lane) {
      if (drafts[lane].size() == most_song_tokens) next[lane] = code_.end();
      drafts[lane].push_back(next[lane]);
      if (cues_) next[lane].cues = cues[lane].after(next[lane]);
      if (drafts[lane].back() != code_.end()) continue;
      if (places[lane] >= 0 && places[lane] < count) songs[places[lane]] = code_.decode(drafts[lane]);
      drafts[lane].clear();
      places[lane] += lanes;
    }
    last = next;
  }
  std::erase_if(songs, [](const Song& song) { return song.notes.empty(); });
  return songs;
}

}  // namespace tarrean
