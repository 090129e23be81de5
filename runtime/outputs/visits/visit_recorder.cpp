#include "runtime/outputs/visits/visit_recorder.h"

#include <fmt/chrono.h>

#include "base/platform/local_time.h"
#include "runtime/core/status.h"

namespace tarrean {
namespace {

using namespace std::chrono_literals;

/// Of sound at a time, so that the queue of events is soon emptied again.
constexpr Duration longest_piece = 1s;
/// For a backlog when the program ends, well within what a service manager allows.
constexpr Duration stopping_patience = 8s;

}  // namespace

VisitRecorder::VisitRecorder(const VisitSettings& settings, VisitSound sound)
    : store_(std::make_shared<VisitStore>(settings, ClockReading::now())) {
  configure(settings, std::move(sound));
  news_.write({choices_ = chosen_});
  tell_state();
}

void VisitRecorder::configure(const VisitSettings& settings, VisitSound sound) {
  chosen_ = std::make_shared<Choices>(Choices{settings, std::move(sound)});
}

void VisitRecorder::show_status(const Status& status) {
  news_.write({chosen_, status.now, status.visits});
  if (status.visits.empty()) return;
  const Visit& latest = status.visits.back();
  store_->show(latest.number,
               std::chrono::steady_clock::now() + (latest.seen - status.now) + chosen_->settings.show);
}

void VisitRecorder::play(const Event& event) {
  if (std::holds_alternative<ComingBeat>(event.what) || std::holds_alternative<MidiClock>(event.what)) return;
  if (waiting_.size() >= most_waiting) pass_event();
  if (!std::holds_alternative<End>(event.what)) return waiting_.push_back(event);

  page_failure_.clear();
  const News& news = news_.read();
  follow(news);
  const Clock::Point deadline = std::chrono::steady_clock::now() + stopping_patience;
  do {
    for (Open& open : open_) {
      open.visit.over = true;
      if (std::chrono::steady_clock::now() > deadline) open.visit.seen = open.visit.began;
    }
  } while (work(news));
  try {
    store_->save();
  } catch (const UserError& error) {
    note_failure(error);
  }
  set_state(page_failure_, !page_failure_.empty());
}

void VisitRecorder::poll() {
  if (!std::exchange(in_background_, true)) move_to_background();
  const News& news = news_.read();
  if (std::exchange(choices_, news.choices) != news.choices) store_->configure(choices_->settings);
  if (const Clock::Point now = std::chrono::steady_clock::now(); now >= next_sweep_) try {
      next_sweep_ = now + 1s;
      store_->sweep(ClockReading::now());
      sweep_failure_.clear();
    } catch (const UserError& error) {
      sweep_failure_ = error.what();
    }
  follow(news);
  is_behind_ = work(news);
  tell_state();
}

void VisitRecorder::follow(const News& news) {
  for (const Visit& visit : news.visits) {
    if (visit.number < latest_.number || visit == latest_) continue;
    if (visit.number > latest_.number) begin(visit);
    const double more = to_seconds(visit.seen - latest_.seen);
    store_->count(day_, 0, more, stay_ += more);
    latest_ = visit;
    if (!open_.empty() && open_.back().id == latest_id_) open_.back().visit = visit;
  }
}

void VisitRecorder::begin(const Visit& visit) {
  const std::string began =
      fmt::format("{:%F %R}", fmt::gmtime(std::time_t(local_time().time_since_epoch().count())));
  if (!visit.continues || day_.empty()) {
    day_ = began.substr(0, began.find(' '));
    store_->count(day_, 1, 0, stay_ = 0);
  }
  latest_.seen = visit.began;
  latest_id_.clear();
  if (!open_.empty()) open_.back().visit.over = true;
  try {
    latest_id_ = store_->begin_page(began);
    open_.push_back({visit, latest_id_, began});
    store_->offer(visit.number, latest_id_);
    page_failure_.clear();
  } catch (const UserError& error) {
    note_failure(error);
  }
}

/// Returns whether there is more to do at once.
bool VisitRecorder::work(const News& news) {
  if (open_.empty()) {
    pass_until(news.now);
    return false;
  }
  const Open open = open_.front();
  try {
    if (extend_take(open, news)) return true;
    if (!open.visit.over) return false;
    take_->finish();
  } catch (const std::exception& error) {
    note_failure(error, open.id);
    if (open.id == latest_id_) store_->offer(open.visit.number, "");
  }
  try {
    store_->note_page(open.id, take_ ? to_seconds(take_->length()) : 0, take_ ? take_->notes() : 0, true);
    store_->save();
  } catch (const UserError& error) {
    note_failure(error, open.id);
  }
  take_.reset();
  open_.pop_front();
  return true;
}

/// Returns whether it is still short of the visit's latest sign of life.
bool VisitRecorder::extend_take(const Open& open, const News& news) {
  const Visit& visit = open.visit;
  if (!take_) {
    pass_until(visit.began);
    take_.emplace(store_->folder_of(open.id), choices_->sound, Event{visit.began, bar_line_}, in_force_,
                  open.began);
    // A visit in the middle of a long chord would begin with silence.
    for (auto [key, note] : held_) {
      note.length -= visit.began - std::exchange(note.time, visit.began);
      note.position = position_;
      if (note.length > 300ms) take_->play(note);
    }
    saved_length_ = Duration::min() / 2;
  }
  const Instant end = std::min(visit.seen, take_->reached() + longest_piece);
  for (; !waiting_.empty() && waiting_.front().time < end; pass_event()) take_->play(waiting_.front());
  take_->sound_until(end);
  const bool is_short = end < visit.seen;

  // The picture is written whole, so the longer a visit, the less often. Whoever steps away may look at once.
  const Duration unsaved = take_->length() - saved_length_;
  const bool has_paused = !is_short && news.now - visit.seen > 1s;
  if (!visit.over && unsaved > (has_paused ? 0s : std::max<Duration>(3s, take_->length() / 10))) {
    saved_length_ = take_->length();
    take_->save();
    store_->save();
    store_->note_page(open.id, to_seconds(take_->length()), take_->notes(), false);
  }
  return is_short;
}

void VisitRecorder::pass_until(Instant time) {
  while (!waiting_.empty() && waiting_.front().time < time) pass_event();
}

void VisitRecorder::pass_event() {
  const Event& event = waiting_.front();
  in_force_.note(event);
  if (std::holds_alternative<BarStart>(event.what)) bar_line_ = event.position;
  position_ = event.position;
  if (const auto* message = std::get_if<MidiMessage>(&event.what); message && message->is_note()) {
    held_.erase({message->channel(), message->number()});
    if (message->type() == MidiMessage::note_on) held_[{message->channel(), message->number()}] = event;
  }
  waiting_.pop_front();
}

/// States reach the log and the broker, where no page's link may.
void VisitRecorder::note_failure(const std::exception& error, const std::string& id) {
  page_failure_ = error.what();
  if (const std::size_t at = page_failure_.find(id); !id.empty() && at != std::string::npos)
    page_failure_.replace(at, id.size(), "…");
}

void VisitRecorder::tell_state() {
  const std::string trouble = !page_failure_.empty()    ? page_failure_
                              : !sweep_failure_.empty() ? sweep_failure_
                                                        : store_->trouble();
  const std::string words =
      trouble.empty() ? "their music is kept in " + choices_->settings.folder.string() : trouble;
  if (std::exchange(told_, words) != words) set_state(words, !trouble.empty());
}

OutputSettings visits_output(const std::shared_ptr<VisitRecorder>& recorder) {
  return {
      .name = "visits", .device = "[visits]", .open = [recorder](const OutputContext&) { return recorder; }};
}

}  // namespace tarrean
