#include "runtime/synth/voice/partials.h"

#include <algorithm>
#include <complex>

namespace tarrean::synth {

static_assert(most_partials <= kernels::SineBank::capacity);

void Partials::start(const Layer& layer, float hz, float rate, Dice& dice) {
  const PartialSettings& partials = layer.partials;
  for (kernels::SineBank& bank : banks_) {
    bank.count = 0;
    bank.phasors = {};
  }
  block_ = 0;
  // High notes die sooner.
  const float ring = partials.ring * (layer.pitch ? 1 : std::pow(261.6F / hz, 0.55F));
  strength_ = 1;
  fall_ = fall_per_block(ring, rate);
  const int mirrored = dice.either_way() < 0;
  Dice signs(1);  // alike for every note: sines that all start upwards would add up to a spike
  for (int i = 0; i < int(partials.ratios.size()); ++i) {
    const float turn = 2 * pi * hz * partials.ratios[i] / rate;
    const float amplitude = std::copysign(partials.amplitudes[i], signs.either_way());
    const float frames =
        std::clamp(ring * std::pow(partials.ratios[i], -partials.damping), 0.005F, 3600.0F) * rate;
    const Place side = (i + mirrored) % 2 ? left : right;
    if (layer.unison == 1) {
      add(i % 3 == 0 ? middle : side, turn, amplitude, frames);
      continue;
    }
    const float apart =
        std::exp2(layer.detune / 12 * (1 + 0.5F * dice.either_way()) * (i % 3 ? 0.5F : -0.5F));
    add(middle, turn / apart, 0.7F * amplitude, 0.35F * frames);
    add(side, turn * apart, 0.4F * amplitude, frames);
  }
}

void Partials::add(Place place, float turn, float amplitude, float frames_to_fall) {
  constexpr float inaudible = 2e-4F;
  if (turn > 0.9F * pi || std::abs(amplitude) < inaudible) return;
  kernels::SineBank& bank = banks_[place];
  const int sine = bank.count++;
  const auto set = [](auto& numbers, int index, std::complex<double> number) {
    numbers.real[index] = float(number.real());
    numbers.imaginary[index] = float(number.imag());
  };
  const std::complex<double> step = std::polar<double>(std::pow(1e-3, 1.0 / frames_to_fall), turn);
  std::complex<double> power = 1;
  for (int frame = 0, vector = kernels::vector_frames(); frame < vector; ++frame, power *= step)
    set(bank.turns[sine], frame, power);
  set(bank.vector_turns, sine, power);
  for (int frames = kernels::vector_frames(); frames < block_frames; frames *= 2) power *= power;
  set(bank.block_turns, sine, power);
  set(bank.phasors, sine, place == middle ? amplitude : 2 * amplitude);
  last_blocks_[place][sine] =
      int(std::log10(std::abs(amplitude) / inaudible) / 3 * frames_to_fall / block_frames);
}

void Partials::render(Stereo& out) {
  Block both;
  kernels::render_sines(banks_[middle], both);
  kernels::render_sines(banks_[left], out[0]);
  kernels::render_sines(banks_[right], out[1]);
  for (int i = 0; i < block_vectors; ++i) {
    out[0][i] += both[i];
    out[1][i] += both[i];
  }
  for (const Place place : {middle, left, right}) {
    for (int& count = banks_[place].count; count > 0 && last_blocks_[place][count - 1] <= block_;) --count;
  }
  ++block_;
  strength_ *= fall_;
}

}  // namespace tarrean::synth
