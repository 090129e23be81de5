#include "runtime/outputs/recorder.h"

#include <algorithm>

#include "base/files.h"
#include "base/user_error.h"

namespace tarrean {
namespace {

/// A long take is saved less often, to spare an SD card.
constexpr double bytes_a_second = 50'000;

}  // namespace

Recorder::Recorder(std::filesystem::path path) : path_(std::move(path)) {
  set_state("recording to " + path_.string());
}

void Recorder::play(const Event& event) {
  if (!full_) file_.play(event);
  full_ = file_.size() >= largest_file;
  if (std::holds_alternative<End>(event.what)) save();
}

void Recorder::tend() {
  const Clock::Point now = std::chrono::steady_clock::now();
  if (now < next_save_ || file_.size() == saved_size_) return;
  next_save_ = now + from_seconds(std::max(0.7, double(file_.size()) / bytes_a_second));
  // A device or pipe cannot be replaced, and gets the file once, at the end.
  if (std::error_code unknown; !std::filesystem::is_other(path_, unknown)) save();
}

void Recorder::save() try {
  write_file(path_, file_.bytes());
  saved_size_ = file_.size();
  failed_ = false;
  set_state(full_ ? fmt::format("{} has reached its limit of {} MiB, and is complete", path_.string(),
                                largest_file >> 20)
                  : "recording to " + path_.string());
} catch (const std::exception& error) {
  failed_ = true;
  set_state(error.what());
}

}  // namespace tarrean
