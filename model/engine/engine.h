#pragma once

#include <memory>
#include <span>
#include <string>

#include "model/weights/network_layout.h"
#include "model/words/context.h"

// What a device must supply to play a network. step.cpp spells out the step in these terms, once for all.

namespace tarrean {

/// A ring has this many slots beyond the window. So many words can be cut back, or taken in at once.
inline constexpr int spare_slots = 32;

/// While a word passes through the layers it is one row of floats. These are its parts, in widths. Each
/// gate's two inputs lie side by side.
namespace word_row {
inline constexpr int stream = 0, sublayer = 1, reset = 2, update = 3, wide = 4, length = 8;
inline constexpr int mixed = sublayer;  // attention's output matrix is part of the gate that follows it
}  // namespace word_row

/// What becomes of a product's result.
enum class Finish : std::uint8_t {
  keep,
  relu,
  remember,  // queries, keys and values: the last two also go into the ring
  gate,      // reset = σ(first half) × stream; update = σ(second half)
  blend,     // stream += update × (tanh(result) − stream)
};

struct Product {
  Tensor matrix;            // [outputs, inputs]
  std::vector<float> bias;  // one for each output
  int input = 0;            // from word_row
  int output = 0;
  bool normalised = false;  // the input is first divided by its root mean square
  Finish finish = Finish::keep;
  int layer = 0;
};

/// From the queries in `wide` to `mixed`. A slot's score is query · (its key + its distance's key) + bias.
struct RingAttention {
  int layer = 0;
  std::vector<float> distance_keys;  // [heads, window, head width], the farthest word first
  std::vector<float> distance_bias;  // [heads, window]
};

/// One stream's keys and values.
class KeyRing {
 public:
  virtual ~KeyRing() = default;
};

/// One word to take in.
struct StepRow {
  KeyRing* ring;
  int slot;  // the word is stored here, and attends to the window that ends here
  const Features* features;
  float* result;  // [reader width]; null for a word that need only be remembered
};

/// Room for a step. One thread at a time.
class Workspace {
 public:
  virtual ~Workspace() = default;

  /// Reads each weight once for all rows. Rows that share a ring take consecutive slots, `spare_slots` at
  /// most.
  virtual void step(std::span<const StepRow> rows) = 0;
};

/// A network's layers on one device. Once built it never changes, so any number of threads can share it.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The step, in order. It starts from the sum of a word's rows of `table`, and leaves its result in `wide`.
  virtual void begin(const Tensor& table) = 0;
  virtual void add(const Product& product) = 0;
  virtual void add(const RingAttention& attention) = 0;

  virtual std::unique_ptr<KeyRing> new_ring() const = 0;
  virtual std::unique_ptr<Workspace> new_workspace(int most_rows) const = 0;

  /// Whether words of many streams take less time together than one by one.
  virtual bool gains_from_batching() const = 0;

  /// Of the weights that a step reads there; none on a GPU.
  virtual std::size_t bytes_in_host_memory() const { return 0; }

  /// Such as "AVX2, 7-bit weights".
  virtual std::string description() const = 0;
};

}  // namespace tarrean
