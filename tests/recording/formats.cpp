#include <doctest/doctest.h>
#include <edflib.h>

#include <cmath>

#include "base/platform/scratch_folder.h"
#include "tests/recording/listing.h"
#include "tools/rigs/fit_writer.h"

using namespace tarrean;
using namespace std::string_literals;

namespace {

bool says(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

FitWriter two_records(FitWriter fit = {}) {
  fit.add(FitWriter::record,
          {{253, 4, FitWriter::start}, {3, 1, 120}, {4, 1, 80}, {7, 2, 0xFFFF}, {6, 2, 9000}});
  fit.add(FitWriter::record, {{3, 1, 121}, {4, 1, 81}, {53, 1, 64}, {7, 2, 300}, {73, 4, 9500}, {5, 4, 2850}},
          (FitWriter::start + 3) & 31);
  return fit;
}

}  // namespace

TEST_CASE("FIT, in either byte order, with compressed times and a developer's fields") {
  for (const int variant : {0, 1, 2}) {
    FitWriter fit;
    fit.big_endian = variant == 1;
    fit.developer_bytes = variant == 2 ? 3 : 0;
    const std::string bytes = two_records(fit).bytes();
    CHECK(listing(bytes, Kind::heart_rate) == "0:120 3:121");
    CHECK(listing(bytes, Kind::cadence) == "0:80 3:81.5");
    CHECK(listing(bytes, Kind::power) == "3:300");
    CHECK(listing(bytes, Kind::speed) == "0:9 3:9.5");
    CHECK(listing(bytes, Kind::distance) == "3:28.5");
    CHECK(says(listing(bytes, Kind::ecg), "it has no ecg, but 1 \"heart_rate\", 2 \"cadence\""));
  }
}

TEST_CASE("FIT's running cadence counts both feet, leg by leg") {
  const auto session = [](std::uint32_t start, unsigned sport) {
    return std::vector<FitWriter::Field>{{2, 4, start}, {5, 1, sport}};
  };
  FitWriter fit = two_records();
  CHECK(listing(fit.add(FitWriter::session, session(FitWriter::start + 2, 1)).bytes(), Kind::cadence) ==
        "0:160 3:163");
  CHECK(listing(fit.add(FitWriter::session, session(FitWriter::start, 2)).bytes(), Kind::cadence) ==
        "0:80 3:163");
}

TEST_CASE("FIT's intervals, and a watch's log of the day") {
  CHECK(listing(two_records().add(FitWriter::hrv, {{0, 6, 0xFFFF'01F4'0258}}).bytes(), Kind::rr) ==
        "3.6:600 4.1:500");
  FitWriter day;
  day.add(FitWriter::monitoring, {{253, 4, 0x4000FFF0}})
      .add(FitWriter::monitoring, {{26, 2, 0xFFFA}, {27, 1, 55}});
  CHECK(listing(day.add(FitWriter::monitoring, {{26, 2, 54}, {27, 1, 56}}).bytes(), Kind::heart_rate) ==
        "0:55 60:56");
}

TEST_CASE("a FIT file that is cut short gives what it has, and a damaged one nothing") {
  const std::string whole = two_records().bytes();
  const Recording cut = parse_recording_bytes(whole.substr(0, whole.size() - 5), Kind::heart_rate);
  CHECK(cut.samples.size() == 1);
  CHECK(says(cut.account, "cut short"));
  for (std::size_t at = 12; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 4;
    REQUIRE(says(listing(damaged, Kind::heart_rate), "damaged"));
  }
  CHECK(listing(whole + whole, Kind::power) == "3:300 3:300");
}

TEST_CASE("TCX") {
  const auto activity = [](std::string_view sport, std::string_view cadence) {
    std::string points;
    for (const int second : {0, 10}) {
      points += fmt::format(
          "<Trackpoint><Time>2024-01-17T08:00:{:02}Z</Time><DistanceMeters>{}</"
          "DistanceMeters><HeartRateBpm><Value>1{}</Value>"
          "</HeartRateBpm>{}<Extensions><x:TPX><x:Watts>210</x:Watts></x:TPX></Extensions></Trackpoint>",
          second, 3 * second, 20 + second, cadence);
    }
    return fmt::format(
        "\n <?xml version='1.0'?><TrainingCenterDatabase><Activities><Activity "
        "Sport='{}'><Lap><AverageHeartRateBpm><Value>99"
        "</Value></AverageHeartRateBpm><Cadence>1</Cadence><Track>{}</Track></Lap></Activity></Activities></"
        "TrainingCenterDatabase>",
        sport, points);
  };
  const std::string ride = activity("Biking", "<Cadence>85</Cadence>");
  CHECK(listing(ride, Kind::heart_rate) == "0:120 10:130");
  CHECK(listing(ride, Kind::cadence) == "0:85 10:85");
  CHECK(listing(ride, Kind::power) == "0:210 10:210");
  CHECK(listing(ride, Kind::speed) == "10:3");
  CHECK(listing(activity("Other", "<x:RunCadence>85</x:RunCadence>"), Kind::cadence) == "0:170 10:170");
  CHECK(listing(activity("Running", "<Cadence>170</Cadence>"), Kind::cadence) == "0:170 10:170");
  CHECK(says(listing(ride.substr(0, ride.size() - 9), Kind::power), "line 2: its XML is damaged"));
}

TEST_CASE("GPX, whose sport may have to be told from the stride") {
  const auto track = [](std::string_view type, double degrees) {
    const auto point = [](double latitude, std::string_view time) {
      return fmt::format(
          "<trkpt lat='{}' "
          "lon='8'><time>2024-01-17T{}</time><extensions><power>250</power><g:TrackPointExtension>"
          "<g:hr>140</g:hr><g:cad>86</g:cad></g:TrackPointExtension></extensions></trkpt>",
          latitude, time);
    };
    return fmt::format(
        "<gpx><metadata><time>2020-01-01T00:00:00Z</time></metadata><trk><type>{}</type><trkseg>{}{}</"
        "trkseg></trk></gpx>",
        type, point(50, "08:00:00Z"), point(50 + degrees, "09:00:10.000+01:00"));
  };
  CHECK(listing(track("", 0), Kind::heart_rate) == "0:140 10:140");
  CHECK(listing(track("", 0), Kind::power) == "0:250 10:250");
  CHECK(listing(track("", 0.001), Kind::speed) == "10:11.1195");
  CHECK(listing(track("trail_running", 0), Kind::cadence) == "0:172 10:172");
  CHECK(listing(track("", 0.0003), Kind::cadence) == "0:172 10:172");
  CHECK(listing(track("", 0.0008), Kind::cadence) == "0:86 10:86");
  CHECK(says(listing("<gpx><trk><trkseg><trkpt lat='1' lon='2'/></trkseg></trk></gpx>", Kind::speed),
             "a route"));
}

TEST_CASE("Polar HRM") {
  const std::string ride =
      "[Params]\r\nSMode=111100100\r\nInterval=5\r\n\r\n[HRZones]\r\n190\r\n[HRData]\r\n"
      "110\t360\t90\t-12\t200\r\n112\t324\t91\t-11\t210\r\n";
  CHECK(listing(ride, Kind::heart_rate) == "0:110 5:112");
  CHECK(listing(ride, Kind::speed) == "0:10 5:9");
  CHECK(listing(ride, Kind::cadence) == "0:90 5:91");
  CHECK(listing(ride, Kind::power) == "0:200 5:210");
  const std::string beats = "[Params]\nSMode=000000000\nInterval=238\n[HRData]\n800\n700\n";
  CHECK(listing(beats, Kind::rr) == "0.8:800 1.5:700");
  CHECK(says(listing(beats, Kind::heart_rate), "but 1 \"rr\""));
}

TEST_CASE("EDF and BDF, whose signals have rates of their own") {
  const ScratchFolder folder;
  for (const int type : {EDFLIB_FILETYPE_EDFPLUS, EDFLIB_FILETYPE_BDFPLUS}) {
    const int file = edfopen_file_writeonly((folder / "night.rec").c_str(), type, 3);
    int place = 0;
    for (const auto& [label, rate] : {std::pair{"EEG Fpz", 4}, {"ECG V2", 4}, {"Resp chest", 2}}) {
      edf_set_label(file, place, label);
      edf_set_samplefrequency(file, place, rate);
      edf_set_digital_minimum(file, place, -1000), edf_set_digital_maximum(file, place, 1000);
      edf_set_physical_minimum(file, place, -10), edf_set_physical_maximum(file, place++, 10);
    }
    std::vector<int> digits{9, 9, 9, 9, 100, -200, 300, 50, 700, 800};
    edf_blockwrite_digital_samples(file, digits.data());
    edfclose_file(file);
    CHECK(listing_of_file(folder / "night.rec", Kind::ecg) == "0:1 0.25:-2 0.5:3 0.75:0.5");
    CHECK(listing_of_file(folder / "night.rec", Kind::breath) == "0:7 0.5:8");
    CHECK(says(listing_of_file(folder / "night.rec", Kind::eda), "1 \"EEG Fpz\""));
    std::filesystem::resize_file(folder / "night.rec", 1300);
    CHECK(says(listing_of_file(folder / "night.rec", Kind::ecg), "cut short"));
  }
}

TEST_CASE("WFDB, in each packing") {
  const ScratchFolder folder;
  // Each holds 3, -2, and the mark for no reading.
  for (const auto& [format, bytes] : {std::pair{"16", "\3\0\xFE\xFF\0\x80"s},
                                      {"61", "\0\3\xFF\xFE\x80\0"s},
                                      {"160", "\3\x80\xFE\x7F\0\0"s},
                                      {"80+2", "..\x83\x7E\0"s},
                                      {"212", "\3\xF0\xFE\0\x08"s},
                                      {"24", "\3\0\0\xFE\xFF\xFF\0\0\x80"s},
                                      {"310", "\6\0\xFC\x87"s},
                                      {"311", "\3\xF8\x0F\x20"s}}) {
    const std::string name = format;
    CAPTURE(name);
    folder.write("a.dat", bytes);
    const auto header =
        folder.write("a.hea", fmt::format("# made up\na 1 100 3\na.dat {} 2(1)/mV 12 0 0 0 0 V5\n", format));
    CHECK(listing_of_file(header, Kind::ecg) == "0:1 0.01:-1.5 0.02:nan");
  }
  folder.write("a.dat", "\x81\x82\x83\x84\x85\x86\x87\x88");
  const auto header = folder.write(
      "a.hea",
      "a 3 50/1000\na.dat 80 1 8 0 0 0 0 V\na.dat 80x2 1 8 0 0 0 0 II\na.dat 80 1 8 2 0 0 0 PLETH\n");
  CHECK(listing_of_file(folder / "a.dat", Kind::ecg) == "0:2 0.01:3 0.02:6 0.03:7");
  CHECK(listing_of_file(header, Kind::ppg) == "0:2 0.02:6");
  CHECK(says(listing_of_file(folder.write("b.hea", "b 1\n../a.dat 16\n"), Kind::ecg),
             "put that file beside it"));
  CHECK(says(listing_of_file(folder.write("b.hea", "b 1\na.dat 516\n"), Kind::ecg), "FLAC"));
  CHECK(says(listing_of_file(folder.write("b.hea", "b/2 1 360\nb_1 500\nb_2 500\n"), Kind::ecg),
             "several segments"));
  CHECK(
      says(listing_of_file(folder.write("b.hea", "b 1001\na.dat 16\n"), Kind::ecg), "limit of 1000 signals"));
}

TEST_CASE("a format that is not read is named") {
  for (const auto& [bytes, name] : {std::pair{"\x1f\x8b\x08"s, "gzip"},
                                    {"MThd\0\0\0\6"s, "MIDI"},
                                    {"MATLAB 5.0", "MATLAB"},
                                    {"[\n {\"bpm\": 70,\n \"t\": 1}]", "JSON"},
                                    {"<?xml version='1.0'?><kml/>", "KML"},
                                    {"<?xml version='1.0'?><!DOCTYPE HealthData []>", "Apple Health"}}) {
    CHECK(says(listing(bytes, Kind::heart_rate), name));
  }
}
