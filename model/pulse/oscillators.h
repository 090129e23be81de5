#pragma once

#include <array>

namespace tarrean {

/// A gradient-frequency network (Large, Almonte and Velasco, 2010): canonical oscillators at the edge of
/// sounding by themselves, which ring at whatever periods a rhythm holds. It is a plain value.
///
///     dz/dt = f × [z (2πi − |z|² + iδ|z|² − |z|⁴ / (1 − |z|²)) + (P(x) + coupling) / (1 − conj z)]
class Oscillators {
 public:
  static constexpr int count = 192;
  static constexpr double slowest = 0.5, fastest = 8;  // Hz, with the others evenly between in pitch
  static constexpr double frame_rate = 86.025;         // steps a second

  using Row = std::array<float, count>;
  struct ComplexRow {
    Row real{}, imaginary{};
  };

  /// A detuned oscillator (δ = 1) speeds up as it grows; a critical one (δ = 0) does not.
  explicit Oscillators(bool detuned = true) : detuning_(detuned ? 1 : 0) {}

  static const Row& frequencies();

  /// One frame. `onset` is the strength, from 0 to 1, of an onset in it.
  void step(double onset, const ComplexRow& coupling);

  /// An onset, and the silence after it: `seconds` in all, in equal steps of at most a frame.
  void ring(double onset, double seconds);

  const ComplexRow& state() const { return state_; }
  /// The mean of the real parts.
  float mean_field() const;

 private:
  float detuning_;
  ComplexRow state_;
};

}  // namespace tarrean
