#include "runtime/outputs/sound/mp3_file.h"

#include <sndfile.h>

#include "base/user_error.h"
#include "runtime/outputs/sound/sound_settings.h"

namespace tarrean {

Mp3File::Mp3File(const std::filesystem::path& path) : path_(path), file_(nullptr, sf_close) {
  SF_INFO format{
      .samplerate = usual_sound_rate, .channels = 2, .format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III};
  file_.reset(sf_open(path.c_str(), SFM_WRITE, &format));
  if (!file_) throw UserError("{}: cannot write: {}", path_.string(), sf_strerror(nullptr));
  // libsndfile spreads its levels from 320 to 32 kbit/s.
  double level = (320 - bytes_a_second * 8 / 1000.0) / (320 - 32);
  int mode = SF_BITRATE_MODE_CONSTANT;
  sf_command(file_.get(), SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
  sf_command(file_.get(), SFC_SET_BITRATE_MODE, &mode, sizeof mode);
}

void Mp3File::append(std::span<const float> samples) {
  // The encoder takes every sample even if the disk does not, so the count says nothing.
  sf_write_float(file_.get(), samples.data(), std::ssize(samples));
  if (sf_error(file_.get()))
    throw UserError("{}: cannot write: {}", path_.string(), sf_strerror(file_.get()));
}

void Mp3File::finish() {
  if (const int code = sf_close(file_.release()))
    throw UserError("{}: cannot write: {}", path_.string(), sf_error_number(code));
}

}  // namespace tarrean
