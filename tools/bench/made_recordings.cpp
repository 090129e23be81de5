#include "tools/bench/made_recordings.h"

#include <fmt/format.h>

#include <cmath>

#include "base/platform/files.h"
#include "tools/rigs/fit_writer.h"

namespace tarrean {

void write_made_run(const std::filesystem::path& folder, int seconds) {
  std::string csv = "t,value\n", tcx, gpx;
  FitWriter fit;
  for (int second = 0; second < seconds; ++second) {
    const double pulse = 110 + 45 * std::sin(second / 200.0);
    const auto whole = std::uint64_t(pulse), strides = std::uint64_t(82 + 5 * std::sin(second / 90.0));
    const std::string time =
        fmt::format("2024-05-01T{:02}:{:02}:{:02}Z", second / 3600, second / 60 % 60, second % 60);
    csv += fmt::format("{},{:.4f}\n", second, pulse);
    fit.add(FitWriter::record, {{253, 4, FitWriter::start + second}, {3, 1, whole}, {4, 1, strides}});
    tcx += fmt::format(
        "<Trackpoint><Time>{}</Time><HeartRateBpm><Value>{}</Value></HeartRateBpm><Cadence>{}</Cadence></"
        "Trackpoint>\n",
        time, whole, strides);
    gpx += fmt::format(
        "<trkpt lat='50' "
        "lon='{:.6f}'><time>{}</time><extensions><TrackPointExtension><hr>{}</hr><cad>{}</cad>"
        "</TrackPointExtension></extensions></trkpt>\n",
        4e-5 * second, time, whole, strides);
  }
  write_file(folder / "strap.csv", csv);
  write_file(folder / "run.fit", fit.bytes());
  write_file(folder / "run.tcx",
             "<TrainingCenterDatabase><Activities><Activity Sport='Running'><Lap><Track>" + tcx +
                 "</Track></Lap></Activity></Activities></TrainingCenterDatabase>");
  write_file(folder / "run.gpx", "<gpx><trk><trkseg>" + gpx + "</trkseg></trk></gpx>");
}

void write_made_ecg(const std::filesystem::path& folder, int seconds) {
  constexpr int rate = 250;
  std::string csv = "t,value\n", shorts;
  for (int i = 0; i < seconds * rate; ++i) {
    const double t = double(i) / rate;
    const double value = std::exp(-std::pow(std::remainder(t, 0.8) / 0.012, 2)) + 0.1 * std::sin(t);
    fmt::format_to(std::back_inserter(csv), "{:.3f},{:.4f}\n", t, value);
    const auto microvolts = int(1000 * value);
    shorts += {char(microvolts), char(microvolts >> 8)};
  }
  write_file(folder / "ecg.csv", csv);
  // EDF's header: 256 bytes for the file, and 256 for its one signal.
  write_file(
      folder / "ecg.edf",
      fmt::format("{:<168}01.05.2408.00.00{:<52}{:<8}{:<8}{:<4}", 0, 512, seconds, 1, 1) +
          fmt::format("{:<96}{:<8}{:<8}{:<8}{:<8}{:<88}{:<40}", "ECG", "mV", -2, 2, -2000, 2000, rate) +
          shorts);
  write_file(folder / "ecg.dat", shorts);
  write_file(folder / "ecg.hea",
             fmt::format("ecg 1 {} {}\necg.dat 16 1000 16 0 0 0 0 ECG\n", rate, seconds * rate));
}

}  // namespace tarrean
