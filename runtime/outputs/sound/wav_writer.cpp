#include "runtime/outputs/sound/wav_writer.h"

#include "base/user_error.h"
#include "runtime/outputs/sound/wav_file.h"
#include "runtime/synth/stems.h"

namespace tarrean {

using namespace std::chrono_literals;

WavWriter::WavWriter(const SoundSettings& settings, int speakers, std::vector<Stem> stems)
    : stems_(std::move(stems)),
      speakers_(stems_.empty() ? speakers : 2),
      renderer_(settings, {.speakers = speakers_, .stems = !stems_.empty()}) {}

void WavWriter::check_length(Duration length, int speakers) {
  if (length * speakers <= 12h) return;  // 4 GiB
  throw UserError("a WAV file{} holds at most {:.2g} hours: ask for less, or for a .mid file",
                  speakers == 2 ? "" : fmt::format(" of {} channels", speakers), 12.0 / speakers);
}

void WavWriter::play(const Event& event) {
  end_ = std::max(end_, event.time);
  check_length(end_, speakers_);
  if (concerns_sound(event)) events_.emplace_back(event).time = end_;
  const auto* message = std::get_if<MidiMessage>(&event.what);
  if (message && message->type() == MidiMessage::note_on) played_.set(message->channel());
}

void WavWriter::write(const std::filesystem::path& path, const std::function<void(double)>& progress) {
  const bool in_stems = !stems_.empty();
  std::erase_if(stems_, [&](const Stem& stem) { return (stem.channels & played_).none(); });
  WavFile mix(path, speakers_);
  std::deque<WavFile> stem_files;
  for (const Stem& stem : stems_) stem_files.emplace_back(stem.path, 2);

  std::vector<float> samples;
  const Instant last = end_ + tail + renderer_.latency();
  for (Instant reached{}; reached < last; samples.clear()) {
    // The first step is the odd one, so that one begins a second before the end.
    constexpr Duration step = 50ms;  // its stems stay in the processor's cache
    if (reached == last - 1s) renderer_.synthesiser().fade_out(0.98F);
    reached += (last - reached - 1ns) % step + 1ns;
    for (; !events_.empty() && events_.front().time < reached; events_.pop_front()) {
      renderer_.render_until(events_.front().time, samples);
      renderer_.play(events_.front());
    }
    renderer_.render_until(reached, samples);
    in_stems ? mix.append(synth::mix_of_stems(samples)) : mix.append(samples);
    for (std::size_t i = 0; i < stems_.size(); ++i)
      stem_files[i].append(synth::stem_of(samples, stems_[i].channels));
    progress(to_seconds(reached) / to_seconds(last));
  }
  for (WavFile& file : stem_files) file.finish();
  mix.finish();
}

}  // namespace tarrean
