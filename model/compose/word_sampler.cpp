#include "model/compose/word_sampler.h"

#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "model/compose/steering.h"

namespace tarrean {
namespace {

/// How each field responds to the temperature. Those that set the density respond little, and so does
/// the chord, which sticks when it is cold.
constexpr std::array<double, field_count> responses{0.1, 0.4, 0, 0.5, 0.3, 1, 0.7, 0.7};

constexpr int end_of_beat = longest_beat;  // drawn as one more position
constexpr int most_tries = 8;
constexpr std::size_t most_primed = 128;  // words; they are read within one grid step

auto turn_of(const Word& word) { return std::tuple(word[Field::position], word[Field::part]); }

}  // namespace

WordSampler::WordSampler(std::shared_ptr<const EngineWeights> weights, std::uint64_t seed)
    : weights_(std::move(weights)), decoder_(*weights_), seed_(seed) {}

// The network is told the tension too, but it keeps to dissonances that it can justify. At rest the odds are
// its own.
void WordSampler::set_tension(double tension) {
  clash_odds_ = float(std::exp(4 * (tension - Steering().tension)));
}

// Heat lifts the tails far more than it varies the likely values, so more of them is cut.
float WordSampler::top_p() const { return sampling_.top_p * float(1 - 0.16 * std::max(0.0, heat_ - 1)); }

Distribution WordSampler::pitch_odds(const Word& word) {
  Distribution pitches = read(Field::pitch, Field::part, word, {context_.place(), conditions_});
  // A network that hears itself dwell on a note goes on doing it.
  if (word.part() == Part::lead) pitches[melody_pitch_] /= 1 + 0.5F * float(melody_strikes_);
  if (word.part() == Part::drums || clash_odds_ == 1) return pitches;
  const auto sounding = context_.sounding_at(word[Field::position]);
  const auto rubbing = transposed_classes(sounding, 1) | transposed_classes(sounding, -1);
  for (int pitch = 0; pitch < largest_field; ++pitch) {
    if (rubbing[pitch_class(pitch)]) pitches[pitch] *= clash_odds_;
  }
  return pitches;
}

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
  context_.add(word, {place, word.type() == beat_word ? beat_conditions_ : conditions_});
  stepped_ = false;
  ++words_;
  if (word.type() != note_word || word.part() != Part::lead) return;
  melody_strikes_ =
      std::exchange(melody_pitch_, word[Field::pitch]) == word[Field::pitch] ? melody_strikes_ + 1 : 1;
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
  return {decoder_.read(field, context_.links(field, before, word, setting)),
          float(std::pow(sampling_.temperature * heat_, responses[index_of(field)]))};
}

void WordSampler::draw(Field field, Field before, Word& word, const Setting& setting, const Allowed& allowed,
                       Random& random) {
  word[field] = read(field, before, word, setting).draw(allowed, top_p(), random.uniform());
}

Word WordSampler::draw_beat(const Setting& setting, double tempo, const Allowed& chords) {
  catch_up();
  decoder_.begin_word();
  Random random(mix(mix(seed_, words_), beat_word));
  Word word = make_beat_word(tempo, no_chord);
  beat_conditions_ = setting.conditions;
  read(Field::type, Field::type, {}, {context_.place(), conditions_});
  read(Field::tempo, Field::type, word, setting);
  draw(Field::chord, Field::tempo, word, setting, chords, random);
  return word;
}

std::optional<Word> WordSampler::draw_entry(const NoteRequest& request, Parts parts, Random& random) {
  const Setting setting{context_.place(), conditions_};
  Allowed whens = grammar::positions(context_, request.earliest, parts);
  for (int position = 0; request.grid > 1 && position < longest_beat; ++position)
    whens[position] = whens[position] && position % request.grid == 0;
  if (whens.none()) return std::nullopt;
  whens[end_of_beat] = !request.must_play;
  decoder_.begin_word();
  Word word;
  Distribution type = read(Field::type, Field::type, word, setting);
  word[Field::type] = note_word;
  // Drawn as one, so that ruling out the positions already passed makes the end of the beat more likely.
  Distribution when = read(Field::position, Field::type, word, setting);
  when[end_of_beat] = type[beat_word] / type[note_word];
  word[Field::position] = when.draw(whens, top_p(), random.uniform());
  if (word[Field::position] == end_of_beat) return std::nullopt;
  draw(Field::part, Field::position, word, setting, grammar::parts(context_, word[Field::position], parts),
       random);
  return word;
}

int WordSampler::draw_pitch(const Word& word, Kept kept, const NoteRequest& request, Random& random) {
  Allowed allowed = grammar::pitches(context_, word);
  if (allowed.none()) return word[Field::pitch];  // a figure's chord has more notes than fit under its top
  Distribution pitches = pitch_odds(word);
  if (request.guide) request.guide->lean(word, kept, pitches);
  if (const Allowed asked = allowed & request.pitches_for(word); asked.any()) allowed = asked;
  return pitches.draw(allowed, top_p(), random.uniform());
}

void WordSampler::draw_velocity(Word& word, Random& random) {
  draw(Field::velocity, Field::duration, word, {context_.place(), conditions_},
       grammar::between(0, velocity_levels), random);
}

Word WordSampler::finish_note(Word word, const NoteRequest& request, Random& random) {
  const Setting setting{context_.place(), conditions_};
  word[Field::pitch] = draw_pitch(word, Kept::nothing, request, random);
  draw(Field::duration, Field::pitch, word, setting, grammar::between(0, size_of(Field::duration)), random);
  draw_velocity(word, random);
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
  for (int attempt = 0; attempt < most_tries && request.parts.any(); ++attempt) {
    const bool last_chance = request.must_play && attempt == most_tries - 1;
    const std::optional<Word> word = draw_entry(request, last_chance ? request.parts : Parts().set(), random);
    if (!word || (fixed && turn_of(*word) >= turn_of(*fixed))) break;
    if (request.parts[(*word)[Field::part]]) return finish_note(*word, request, random);
  }
  if (fixed == request.given && (!fixed || request.given_keeps == Kept::nothing)) return fixed;
  force_entry(*fixed);
  if (fixed != request.given) return finish_note(*fixed, request, random);
  (*fixed)[Field::pitch] = draw_pitch(*fixed, request.given_keeps, request, random);
  if (request.given_keeps == Kept::rhythm) {
    read(Field::duration, Field::pitch, *fixed, {context_.place(), conditions_});
    draw_velocity(*fixed, random);
  }
  return fixed;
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
  return pitch_odds(word);
}

}  // namespace tarrean
