#include "runtime/outputs/visits/visit_take.h"

#include "runtime/outputs/sound/wav_writer.h"
#include "runtime/outputs/visits/visit_store.h"

namespace tarrean {

VisitTake::VisitTake(const std::filesystem::path& folder, const VisitSound& sound, const Event& start,
                     const SettingsInForce& in_force, std::string caption)
    : folder_(folder),
      caption_(std::move(caption)),
      heard_(sound.heard),
      began_(start.time),
      renderer_(sound.settings, {}),
      sound_(folder / VisitStore::sound_file),
      midi_(folder / VisitStore::midi_file, {}) {
  play({start.time, start.position, in_force.tempo()});
  in_force.for_each_event(start, [this](const Event& setting) { play(setting); });
}

void VisitTake::play(const Event& event) {
  position_ = event.position;
  midi_.play(event);
  if (!concerns_sound(event)) return;
  length_ = std::max(length_, event.time - began_);
  renderer_.render_until(length_, samples_);
  if (const auto* message = std::get_if<MidiMessage>(&event.what)) {
    const bool begins = message->type() == MidiMessage::note_on;
    if (begins && !heard_[message->channel()]) return;
    notes_ += begins;
    picture_.add(length_, *message);
  }
  renderer_.play(event);
}

void VisitTake::sound_until(Instant time) {
  length_ = std::max(length_, time - began_);
  renderer_.render_until(length_, samples_);
  sound_.append(std::exchange(samples_, {}));
}

void VisitTake::save() {
  midi_.poll();
  if (midi_.in_trouble()) throw UserError("{}", midi_.state());
  write_file(folder_ / VisitStore::picture_file, picture_.svg(length_, caption_));
}

void VisitTake::finish() {
  renderer_.synthesiser().fade_out(float(0.98 * to_seconds(WavWriter::tail)));
  renderer_.render_until(length_ + WavWriter::tail, samples_);
  sound_.append(samples_);
  sound_.finish();
  midi_.play({reached(), position_, End{}});
  save();
}

}  // namespace tarrean
