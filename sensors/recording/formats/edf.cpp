#include <edflib.h>

#include <memory>

#include "base/platform/mutex.h"
#include "base/text.h"
#include "base/user_error.h"
#include "sensors/recording/formats/clinical.h"
#include "sensors/recording/table/sample_times.h"

namespace tarrean {
namespace {

/// EDFlib keeps its open files in one table, and opens no file twice.
class OpenEdf {
 public:
  explicit OpenEdf(const std::filesystem::path& path) {
    if (!std::filesystem::is_regular_file(path))
      throw UserError("EDF cannot be read from a pipe: save it to a file");
    if (edfopen_file_readonly(path.c_str(), &header, EDFLIB_DO_NOT_READ_ANNOTATIONS) == 0) return;
    if (header.filetype == EDFLIB_FILE_IS_DISCONTINUOUS)
      throw UserError("it is EDF+D, which has gaps and is not read: convert it to EDF+C, as EDFbrowser can");
    throw UserError(
        "it is cut short or breaks the EDF standard: EDFbrowser says how, and can repair its header");
  }
  OpenEdf(const OpenEdf&) = delete;
  ~OpenEdf() { edfclose_file(header.handle); }

  edf_hdr_struct header{};

 private:
  static inline Mutex table_;
  std::lock_guard<Mutex> lock_{table_};
};

}  // namespace

bool is_edf(std::string_view bytes) {
  // A table may begin with a 0 too, but has lines.
  return bytes.starts_with(
             "\xFF"
             "BIOSEMI") ||
         (bytes.size() >= 256 && bytes.starts_with("0       ") &&
          bytes.substr(0, 256).find('\n') == std::string_view::npos);
}

TrackFile read_edf(const std::filesystem::path& path) {
  const auto edf = std::make_shared<OpenEdf>(path);
  TrackFile file{edf->header.filetype >= EDFLIB_FILETYPE_BDF ? "BDF" : "EDF"};
  for (int i = 0; i < edf->header.edfsignals; ++i)
    file.names.emplace_back(trimmed(edf->header.signalparam[i].label));
  file.read = [edf](std::size_t place) {
    const edf_param_struct& signal = edf->header.signalparam[place];
    check_sample_count(signal.smp_in_file);
    Track track{.values = std::vector<double>(signal.smp_in_file),
                .rate = double(signal.smp_in_datarecord) * EDFLIB_TIME_DIMENSION /
                        double(edf->header.datarecord_duration),
                .unit = std::string(trimmed(signal.physdimension))};
    edfrewind(edf->header.handle, int(place));
    if (edfread_physical_samples(edf->header.handle, int(place), int(signal.smp_in_file),
                                 track.values.data()) < 0)
      throw UserError("its samples cannot be read");
    return track;
  };
  return file;
}

}  // namespace tarrean
