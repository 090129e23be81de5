#include "runtime/outputs/sound/wav_file.h"

#include <sndfile.h>

#include "base/user_error.h"
#include "runtime/outputs/sound/sound_settings.h"
#include "runtime/synth/sixteen_bits.h"

namespace tarrean {
namespace {

UserError unwritable(const std::filesystem::path& path, const char* reason) {
  return UserError("{}: cannot write: {}", path.string(), reason);
}

}  // namespace

WavFile::WavFile(const std::filesystem::path& path, int channels) : path_(path), file_(nullptr, sf_close) {
  if (is_other(path)) throw UserError("{}: a WAV file cannot go to a device or a pipe", path.string());
  SF_INFO format{
      .samplerate = usual_sound_rate, .channels = channels, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
  file_.reset(sf_open_fd(draft_.emplace(path).descriptor(), SFM_WRITE, &format, SF_FALSE));
  if (!file_) throw unwritable(path_, sf_strerror(nullptr));
}

void WavFile::append(std::span<const float> samples) {
  const std::vector<std::int16_t> whole = synth::sixteen_bits(samples);
  if (sf_write_short(file_.get(), whole.data(), std::ssize(whole)) != std::ssize(whole))
    throw unwritable(path_, sf_strerror(file_.get()));
}

void WavFile::finish() {
  if (const int code = sf_close(file_.release())) throw unwritable(path_, sf_error_number(code));
  draft_->commit();
}

}  // namespace tarrean
