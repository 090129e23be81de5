#include "model/compose/word_sampler.h"

#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "model/words/chord.h"

namespace tarrean {
namespace {

struct FieldSampling {
  Sampling sampling;
  double response;  // to the temperature control; the fields that set the density respond little
};

constexpr std::array<FieldSampling, field_count> field_sampling{{
    {{1.0F, 1.0F}, 0.1},    // type, drawn together with the position
    {{0.95F, 0.97F}, 0.5},  // position
    {{1.0F, 1.0F}, 0},      // tempo, which is forced
    {{0.9F, 0.94F}, 1},     // chord
    {{0.9F, 0.98F}, 0.3},   // part
    {{0.85F, 0.94F}, 1},    // pitch
    {{0.8F, 0.92F}, 0.7},   // duration
    {{0.8F, 0.9F}, 0.7},    // velocity
}};

float top_p(Field field) { return field_sampling[index_of(field)].sampling.top_p; }

constexpr int end_of_beat = longest_beat;  // drawn as one more position
constexpr int most_tries = 8;
constexpr std::size_t most_primed = 128;  // words; they are read within one grid step

auto turn_of(const Word& word) { return std::tuple(word[Field::position], word[Field::part]); }

}  // namespace

WordSampler::WordSampler(std::shared_ptr<const EngineWeights> weights, std::uint64_t seed)
    : weights_(std::move(weights)), decoder_(*weights_), seed_(seed) {}

void WordSampler::take_back() {
  if (stepped_) decoder_.cut_back(1);
  stepped_ = false;
}

void WordSampler::catch_up() {
  if (!stepped_) decoder_.step(context_.features(conditions_));
  stepped_ = true;
}

void WordSampler::play(const Word& word, const BeatPlace& place) {
  catch_up();
  context_.add(word, {place, conditions_});
  stepped_ = false;
  ++words_;
  odds_.hear(word);
}

void WordSampler::prime(std::span<const SetWord> words) {
  std::vector<Features> features;
  for (const auto& [word, setting] : words) {
    if (!std::exchange(stepped_, false)) features.push_back(context_.features(conditions_));
    context_.add(word, setting);
    conditions_ = setting.conditions;
  }
  decoder_.prime(std::span(features).last(std::min(features.size(), most_primed)));
}

Distribution WordSampler::read(Field field, Field before, const Word& word, const Setting& setting) {
  const auto& [sampling, response] = field_sampling[index_of(field)];
  return {decoder_.read(field, context_.links(field, before, word, setting)),
          sampling.temperature * float(std::pow(heat_, response))};
}

void WordSampler::draw(Field field, Field before, Word& word, const Setting& setting, const Allowed& allowed,
                       Random& random) {
  word[field] = read(field, before, word, setting).draw(allowed, top_p(field), random.uniform());
}

Word WordSampler::draw_beat(const Setting& setting, double tempo, const Allowed& chords) {
  catch_up();
  decoder_.begin_word();
  Random random(mix(mix(seed_, words_), beat_word));
  Word word = make_beat_word(tempo, no_chord);
  read(Field::type, Field::type, {}, setting);
  read(Field::tempo, Field::type, word, setting);
  draw(Field::chord, Field::tempo, word, setting, chords, random);
  return word;
}

std::optional<Word> WordSampler::draw_entry(const NoteRequest& request, Parts parts, Random& random) {
  const Setting setting{context_.place(), conditions_};
  Allowed whens = grammar::positions(context_, request.earliest, parts);
  if (whens.none()) return std::nullopt;
  whens[end_of_beat] = !request.must_play;
  decoder_.begin_word();
  Word word;
  Distribution type = read(Field::type, Field::type, word, setting);
  word[Field::type] = note_word;
  // Drawn as one, so that ruling out the positions already passed makes the end of the beat more likely.
  Distribution when = read(Field::position, Field::type, word, setting);
  when[end_of_beat] = type[beat_word] / type[note_word];
  word[Field::position] = when.draw(whens, top_p(Field::position), random.uniform());
  if (word[Field::position] == end_of_beat) return std::nullopt;
  draw(Field::part, Field::position, word, setting, grammar::parts(context_, word[Field::position], parts),
       random);
  return word;
}

Word WordSampler::finish_note(Word word, const NoteRequest& request, Random& random) {
  const Setting setting{context_.place(), conditions_};
  Allowed allowed = grammar::pitches(context_, word);
  Distribution pitches = read(Field::pitch, Field::part, word, setting);
  odds_.adjust(word, context_, pitches);
  if (const Allowed asked = allowed & request.pitches_for(word); asked.any()) allowed = asked;
  word[Field::pitch] = pitches.draw(allowed, top_p(Field::pitch), random.uniform());
  draw(Field::duration, Field::pitch, word, setting, grammar::between(0, size_of(Field::duration)), random);
  draw(Field::velocity, Field::duration, word, setting, grammar::between(0, velocity_levels), random);
  return word;
}

std::optional<Word> WordSampler::draw_note(const NoteRequest& request) {
  catch_up();
  Random random(mix(mix(seed_, words_), note_word + request.earliest));
  // Whatever the network proposes, a note that is given or due comes when its turn is reached.
  std::optional<Word> fixed = request.given;
  if (request.due.any()) {
    const Word due = make_note_word(
        {.onset = request.earliest, .part = Part(std::countr_zero(request.due.to_ulong()))}, 0);
    if (!fixed || turn_of(due) < turn_of(*fixed)) fixed = due;
  }
  // The network may propose any part. Masking one would hand its notes to the others, so a proposal for a
  // part that is not composed here is drawn again.
  for (int attempt = 0; attempt < most_tries; ++attempt) {
    const bool last_chance = request.must_play && attempt == most_tries - 1;
    const std::optional<Word> word = draw_entry(request, last_chance ? request.parts : Parts().set(), random);
    if (!word || (fixed && turn_of(*word) >= turn_of(*fixed))) break;
    if (request.parts[(*word)[Field::part]]) return finish_note(*word, request, random);
  }
  if (fixed == request.given) return fixed;
  force_entry(*fixed);
  return finish_note(*fixed, request, random);
}

void WordSampler::force_entry(const Word& word) {
  const Setting setting{context_.place(), conditions_};
  decoder_.begin_word();
  read(Field::type, Field::type, {}, setting);
  read(Field::position, Field::type, word, setting);
  read(Field::part, Field::position, word, setting);
}

Distribution WordSampler::melody_odds(int position) {
  catch_up();
  const Word word = make_note_word({.onset = position}, 0);
  force_entry(word);
  Distribution pitches = read(Field::pitch, Field::part, word, {context_.place(), conditions_});
  odds_.adjust(word, context_, pitches);
  return pitches;
}

}  // namespace tarrean
