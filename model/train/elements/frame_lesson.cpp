#include "model/train/elements/frame_lesson.h"

#include <ATen/ops/binary_cross_entropy_with_logits.h>

#include "model/pulse/onset_plan.h"
#include "model/train/elements/small_layers.h"

namespace tarrean {
namespace {

constexpr int frame_units = 32, frame_lanes = 48, frames_a_lane = 256;
/// A peak is known when the frame after it has ended, and the lead is five frames more.
constexpr int frames_ahead = 7;

Tensors first_frame_weights(bool mean_field, std::uint64_t seed) {
  Tensors weights = one_layer_weights(Recurrence::lstm, mean_field ? 1 : Oscillators::count, frame_units,
                                      FrameLesson::output_count, seed);
  weights["heads.out.bias"].values = {-2.5F, -1.5F};  // about as often as onsets come
  return weights;
}

}  // namespace

FrameLesson::FrameLesson(const BySplit<RungExcerpt>& excerpts, bool mean_field, std::uint64_t seed)
    : Lesson({.job = "onsets by frame",
              .first_weights = first_frame_weights(mean_field, seed),
              .optimiser = Optimiser::adam(0.02),
              .item = "frame",
              .items_a_step = frame_lanes * frames_a_lane,
              .items_a_pass = double(excerpts[training].size()) * excerpt_frames,
              .counted = "frame",
              .assessments = 4}),
      excerpts_(excerpts),
      mean_field_(mean_field),
      seed_(seed) {}

std::vector<FrameLesson::Stretch> FrameLesson::whole_excerpts(Split split) const {
  std::vector<Stretch> stretches;
  while (stretches.size() < excerpts_[split].size()) stretches.push_back({stretches.size()});
  return stretches;
}

at::Tensor FrameLesson::logits_of(const Parameters& parameters, Split split,
                                  std::span<const Stretch> stretches, int frames) const {
  const int width = mean_field_ ? 1 : Oscillators::count;
  const float gain = mean_field_ ? 100 : 20;  // to about the size of 1
  Tensor inputs{{frames, std::ssize(stretches), width},
                std::vector<float>(frames * stretches.size() * width)};
  float* next = inputs.values.data();
  for (int frame = 0; frame < frames; ++frame) {
    for (const auto& [index, first] : stretches) {
      const RungExcerpt& excerpt = excerpts_[split][index];
      next =
          std::copy_n(mean_field_ ? &excerpt.mean_field[first + frame] : excerpt.field[first + frame].data(),
                      width, next);
    }
  }
  return one_layer_logits(parameters, to_torch(inputs, device_of(parameters)).mul_(gain));
}

BatchLoss FrameLesson::loss_of(const Parameters& parameters, Split split, std::span<const Stretch> stretches,
                               int frames) const {
  Tensor targets{{frames, std::ssize(stretches), output_count}, {}};
  for (int frame = 0; frame < frames; ++frame) {
    for (const auto& [index, first] : stretches) {
      const std::vector<bool>& struck = excerpts_[split][index].struck;
      const auto onset_at = [&, now = first + frame](int later) {
        return now + later < excerpt_frames && struck[now + later];
      };
      float near = 0;
      for (int off = -2; off <= 2; ++off)
        near = std::max(near, float(onset_at(frames_ahead + off)) * (1 - 0.25F * float(std::abs(off))));
      targets.values.insert(targets.values.end(), {float(onset_at(1)), near});
    }
  }
  return {at::binary_cross_entropy_with_logits(logits_of(parameters, split, stretches, frames),
                                               to_torch(targets, device_of(parameters)), {}, {},
                                               at::Reduction::Sum),
          double(frames * stretches.size())};
}

BatchLoss FrameLesson::loss(const Parameters& parameters, std::int64_t step, int /*piece*/) {
  Random random(mix(seed_, step));
  std::vector<Stretch> stretches(frame_lanes);
  for (Stretch& stretch : stretches) {
    stretch = {std::size_t(random.below(excerpts_[training].size())),
               random.below(excerpt_frames - frames_a_lane)};
  }
  return loss_of(parameters, training, stretches, frames_a_lane);
}

Loss FrameLesson::assess(const Parameters& parameters) {
  const BatchLoss loss = loss_of(parameters, validation, whole_excerpts(validation), excerpt_frames);
  return {loss.nats.item<double>(), loss.count};
}

std::array<std::vector<std::vector<float>>, FrameLesson::output_count> FrameLesson::activations(
    const Tensors& weights, Split split) const {
  const at::Tensor odds =
      logits_of(to_parameters(weights), split, whole_excerpts(split), excerpt_frames).sigmoid();
  std::array<std::vector<std::vector<float>>, output_count> rows;
  for (int output = 0; output < output_count; ++output) {
    for (const at::Tensor& row : odds.select(2, output).unbind(1))
      rows[output].push_back(from_torch(row).values);
  }
  return rows;
}

std::vector<double> predicted_onsets(std::span<const float> activation, FrameLesson::Output output,
                                     double least_rise) {
  // From the start of the peak's frame: the middle of the next, or the lead after the next has ended.
  const double later = output == FrameLesson::next_frame ? 1.5 / Oscillators::frame_rate
                                                         : 2 / Oscillators::frame_rate + prediction_lead;
  std::vector<double> times;
  float trough = 1;
  for (std::size_t frame = 0; frame + 1 < activation.size(); ++frame) {
    trough = std::min(trough, activation[frame]);
    if (activation[frame + 1] >= activation[frame] || activation[frame] - trough < least_rise) continue;
    times.push_back(double(frame) / Oscillators::frame_rate + later);
    trough = 1;
  }
  return times;
}

}  // namespace tarrean
