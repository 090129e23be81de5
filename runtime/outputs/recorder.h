#pragma once

#include <atomic>
#include <filesystem>

#include "runtime/outputs/midi_writer.h"
#include "runtime/outputs/output_thread.h"

namespace tarrean {

/// Keeps a live take as a MIDI file, replaced whole as it grows, so that a crash leaves a file that opens.
/// A failure to write stops nothing: it shows in `state`, and the next save tries again.
class Recorder final : public SlowOutput {
 public:
  /// About two days of busy playing. There the take ends, and the music goes on.
  static constexpr std::size_t largest_file = 16 << 20;

  explicit Recorder(std::filesystem::path path);

  void play(const Event& event) override;
  void tend() override;

  /// Whether the latest save failed. Any thread may ask.
  bool failed() const { return failed_; }

 private:
  void save();

  std::filesystem::path path_;
  MidiWriter file_;
  bool full_ = false;
  std::size_t saved_size_ = file_.size();  // so that a start that fails replaces nothing
  Clock::Point next_save_;
  std::atomic<bool> failed_ = false;
};

}  // namespace tarrean
