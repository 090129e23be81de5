#include "runtime/operate/sensor_archive.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>
#include <utility>

#include "base/user_error.h"
#include "runtime/outputs/unused_name.h"

namespace tarrean {
namespace {

namespace fs = std::filesystem;

/// With less than this left under the limit, no file is begun.
constexpr std::uint64_t smallest_file = 1000;
/// Left to the rest of the machine, which needs it more than we do.
constexpr std::uint64_t least_free_space = 16'000'000;

fs::path folder_of(const fs::path& name) { return fs::absolute(name).parent_path(); }

fs::path numbered(fs::path name, std::uint32_t number) {
  if (number == 1) return name;
  return name.replace_filename(
      fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string()));
}

/// The files that `numbered` could have named, oldest first.
std::map<std::uint32_t, fs::path> series_of(const fs::path& name) {
  std::map<std::uint32_t, fs::path> series;
  const std::size_t digits_begin = name.stem().string().size() + 1;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(name))) {
    const std::string file = entry.path().filename();
    std::uint32_t number = 1;
    if (file != name.filename() && file.size() > digits_begin) {
      std::from_chars(file.data() + digits_begin, file.data() + file.size(), number);
    }
    if (number < 1e9 && file == numbered(name, number).filename()) series[number] = entry.path();
  }
  return series;
}

bool is_our_recording(const fs::path& path) {
  std::string head(recording_header().size(), '\0');
  if (fs::is_regular_file(fs::symlink_status(path))) std::ifstream(path).read(head.data(), head.size());
  return head == recording_header();
}

}  // namespace

SensorArchive::SensorArchive(fs::path name, RecordingLimits limits, Instant began, Duration pause)
    : name_(std::move(name)), limits_(limits), pause_(pause), origin_(began) {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void SensorArchive::add(const Sample& sample) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() < most_waiting) waiting_.push_back(sample);
}

std::string SensorArchive::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool SensorArchive::stopped() const {
  const std::scoped_lock lock(mutex_);
  return stopped_;
}

void SensorArchive::run(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "recording");
  begin_file();
  for (bool last_round = false; !last_round;) {
    std::unique_lock lock(mutex_);
    bell_.wait_for(lock, stop, period, [] { return false; });
    last_round = stop.stop_requested();
    const std::vector<Sample> samples = std::exchange(waiting_, {});
    lock.unlock();
    for (const Sample& sample : samples) store(sample);
    if (writer_ && !writer_->flush()) give_up(writer_->failure());
  }
}

void SensorArchive::store(Sample sample) {
  if (writer_ && writer_->full() && !writer_->flush()) give_up(writer_->failure());
  if (writer_ ? writer_->full() : std::chrono::steady_clock::now() >= next_try_) {
    origin_ = sample.time;
    begin_file();
  }
  sample.time = std::max(sample.time - origin_, Instant{});
  if (writer_ && !writer_->write(sample)) give_up(writer_->failure());
}

void SensorArchive::begin_file() try {
  writer_.reset();
  if (!is_directory(folder_of(name_)))
    throw UserError("{}: there is no such folder", folder_of(name_).string());
  auto series = series_of(name_);
  const fs::path path = numbered(name_, series.empty() ? 1 : series.rbegin()->first + 1);
  std::erase_if(series, [](const auto& file) { return !is_our_recording(file.second); });
  std::uint64_t stored = 0;
  for (const auto& [number, file] : series) stored += file_size(file);

  std::uint64_t room = limits_.most_bytes - std::min(stored, limits_.most_bytes);
  if (limits_.rolling) {
    room = limits_.most_bytes / parts;
    for (auto oldest = series.begin(); stored + room > limits_.most_bytes && oldest != series.end();
         ++oldest) {
      stored -= std::min<std::uint64_t>(stored, file_size(oldest->second));
      remove(oldest->second);
    }
  }
  if (room < smallest_file) {
    throw UserError(
        "{} and its numbered files have reached recording.limit; move them away, or set "
        "recording.rolling = true",
        name_.string());
  }
  const std::uint64_t free = fs::space(folder_of(name_)).available;
  if (free < least_free_space + smallest_file) throw UserError("{}: the disk is full", path.string());
  const fs::path claimed = claim_unused_name(path);
  writer_.emplace(claimed, std::min(room, free - least_free_space));
  const std::scoped_lock lock(mutex_);
  state_ = fmt::format("storing its readings in {}", claimed.string());
  stopped_ = false;
} catch (const std::exception& error) {
  give_up(error.what());
}

void SensorArchive::give_up(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  state_ = "the recording has stopped: " + reason;
  stopped_ = true;
  writer_.reset();
  next_try_ = std::chrono::steady_clock::now() + pause_;
}

}  // namespace tarrean
