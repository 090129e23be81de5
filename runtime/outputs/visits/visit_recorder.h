#pragma once

#include <deque>

#include "base/triple_buffer.h"
#include "runtime/outputs/output_settings.h"
#include "runtime/outputs/visits/visit_store.h"
#include "runtime/outputs/visits/visit_take.h"

namespace tarrean {

/// The output that gives each of the core's visits a page, and counts it. The sound is made in the background
/// while the visit goes on, as far as its latest sign of life. What was played since waits in memory, and is
/// dropped if nobody comes back.
class VisitRecorder final : public SlowOutput {
 public:
  /// Past so many waiting events, the oldest notes are lost.
  static constexpr std::size_t most_waiting = 250'000;

  /// Throws UserError.
  VisitRecorder(const VisitSettings& settings, VisitSound sound);

  /// On the thread that keeps the OutputList. The folder must be the same.
  void configure(const VisitSettings& settings, VisitSound sound);
  void show_status(const Status& status) override;

  void play(const Event& event) override;
  void poll() override;
  Duration poll_period() const override { return is_behind_ ? Duration() : SlowOutput::poll_period(); }
  bool is_file() const override { return true; }

  std::shared_ptr<const VisitStore> store() const { return store_; }

 private:
  struct Choices {
    VisitSettings settings;
    VisitSound sound;
  };
  struct News {
    std::shared_ptr<const Choices> choices;
    Instant now{};
    std::vector<Visit> visits;
  };
  /// A visit whose page is not finished.
  struct Open {
    Visit visit;
    std::string id;
    std::string began;
  };

  void follow(const News& news);
  void begin(const Visit& visit);
  bool work(const News& news);
  bool extend_take(const Open& open, const News& news);
  void pass_until(Instant time);
  void pass_event();
  void note_failure(const std::exception& error, const std::string& id = "");
  void tell_state();

  const std::shared_ptr<VisitStore> store_;
  std::shared_ptr<const Choices> chosen_;  // the other thread's
  TripleBuffer<News> news_;

  std::shared_ptr<const Choices> choices_;
  std::deque<Event> waiting_;
  SettingsInForce in_force_;                   // before those
  std::map<std::pair<int, int>, Event> held_;  // the starts of the notes that sound, by channel and pitch
  Ticks bar_line_, position_;
  std::deque<Open> open_;
  std::optional<VisitTake> take_;  // of the first of them
  Duration saved_length_{};

  Visit latest_;
  std::string latest_id_, day_;  // of the stay's beginning
  double stay_ = 0;              // seconds

  bool in_background_ = false, is_behind_ = false;
  Clock::Point next_sweep_;
  std::string page_failure_, sweep_failure_, told_;
};

/// How an OutputList gets one that exists.
OutputSettings visits_output(const std::shared_ptr<VisitRecorder>& recorder);

}  // namespace tarrean
