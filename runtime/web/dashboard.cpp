#include "runtime/web/dashboard.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/embedded_file.h"
#include "base/platform/local_time.h"
#include "base/platform/mutex.h"
#include "base/user_error.h"
#include "runtime/outputs/output_thread.h"
#include "runtime/outputs/sound/sound_output.h"
#include "runtime/outputs/sound/sound_stream.h"
#include "runtime/web/access.h"
#include "runtime/web/addresses.h"
#include "runtime/web/downloads.h"
#include "runtime/web/join/join_routes.h"
#include "runtime/web/messages.h"
#include "runtime/web/metrics.h"
#include "runtime/web/recent_music.h"
#include "runtime/web/requests.h"
#include "runtime/web/server/server.h"
#include "runtime/web/visits/visit_routes.h"

namespace tarrean {

std::span<const EmbeddedFile> page_files();

namespace {

using namespace std::chrono_literals;

constexpr Duration greeting_length = 30s;  // of music, to fill a new page's piano roll
constexpr std::size_t most_unused = 12;
constexpr int most_frames_waiting = 25;
constexpr Duration people_period = 500ms;

}  // namespace

/// Gathers items on one thread for another. Past `most`, new ones are lost.
template <class Item, std::size_t most>
class LockedQueue {
 public:
  void put(const Item& item) {
    const std::scoped_lock lock(mutex_);
    if (items_.size() < most) items_.push_back(item);
  }
  std::vector<Item> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(items_, {});
  }

 private:
  Mutex mutex_;
  std::vector<Item> items_;
};

struct Inbox final : SlowOutput {
  void play(const Event& event) override {
    if (!std::holds_alternative<ComingBeat>(event.what) && !std::holds_alternative<MidiClock>(event.what))
      events.put(event);
  }

  LockedQueue<Event, RecentMusic::most_events> events;
};

class Dashboard::Parts final : public Site {
 public:
  Parts(const WebSettings& web, const PerformanceSettings& settings,
        const std::vector<OutputSettings>& outputs, const Clock& clock)
      : output(inbox, Priority::ordinary, 1s, &clock),
        web_(web),
        access_(web),
        inputs_(settings.inputs),
        served_(settings),
        sound_(sound_of(outputs)),
        heard_(heard_channels(outputs)) {
    server.emplace(web.listen, web.certificate, *this);
    open_stream();
  }

  /// The server's thread and the stream's call each other, so the first ends the second before it goes.
  ~Parts() override {
    Semaphore done;
    std::atomic<bool> ended = false;
    server->post([&] {
      stream_.reset();
      ended = true;
      done.post();
    });
    while (!ended) done.wait();
    server.reset();
  }

  void serve(Performance& performance, const std::vector<ConnectionState>& outputs,
             const std::function<std::vector<Arrival>()>& unused, Editor* editor) {
    Conductor& conductor = performance.conductor();
    if (!conductor.on_sample) {
      conductor.on_sample = [this, editor](std::size_t input, const Sample& sample) {
        if (editor) editor->hear(inputs_[input].name, sample);
        traces_.add(input, inputs_[input], sample);
      };
      conductor.on_reading = [this](std::size_t input, const Reading& reading) {
        traces_.add(input, inputs_[input], reading);
      };
    }
    for (const PageRequest& request : requests_.take()) obey(request, performance, editor);
    for (const Editor::Answer& answer : editor ? editor->take_answers() : std::vector<Editor::Answer>())
      tell(answer);
    if (frames_waiting_ >= most_frames_waiting) return;
    Snapshot snapshot{performance.status(), outputs};
    // These are slow to make, so they are renewed once a second.
    if (snapshot.status.now >= next_unused_) {
      next_unused_ = snapshot.status.now + 1s;
      renew_public_url();
      unused_ = unused();
      unused_.resize(std::min(unused_.size(), most_unused));
    }
    snapshot.unused = unused_;
    snapshot.join_link = join_link();
    if (editor) snapshot.draft = editor->draft();
    snapshot.local_time = local_time();
    const std::uint32_t panics = conductor.levels().panics;
    if (std::exchange(panics_, panics) != panics) panicked_at_ = snapshot.status.now;
    snapshot.panicked_at = panicked_at_;
    ++frames_waiting_;
    server->post([this, snapshot = std::move(snapshot), traces = std::exchange(traces_, {})]() mutable {
      --frames_waiting_;
      show(std::move(snapshot), traces);
    });
  }

  void reconfigure(const PerformanceSettings& settings, const std::vector<OutputSettings>& outputs) {
    if (!std::ranges::equal(inputs_, settings.inputs, {}, &InputSettings::name, &InputSettings::name))
      traces_ = {};
    inputs_ = settings.inputs;
    next_unused_ = {};
    server->post([this, settings, sound = sound_of(outputs), heard = heard_channels(outputs)] {
      served_ = settings;
      heard_ = heard;
      if (std::exchange(sound_, sound) != sound) open_stream();
      server->broadcast(WebChannel::live, setup_json(served_, served_stream_.get()));
      snapshot_.reset();  // its inputs are the old ones
    });
  }

  void show_streams(std::shared_ptr<const PerformanceSettings> stream) {
    server->post([this, stream = std::move(stream)] {
      if (std::exchange(served_stream_, stream) != stream)
        server->broadcast(WebChannel::live, setup_json(served_, stream.get()));
    });
  }

  void show_visits(const std::shared_ptr<const VisitStore>& store, bool recording) {
    const Kiosk kiosk{recording, [this] { return public_url(); }, [this] { return join_link(); }};
    for (const Route& route : visit_routes(store, kiosk)) add_route(route);
    server->post([this, store] { visits_ = store; });
  }

  std::string state(bool with_token) const {
    const WebServer::State state = server->state();
    if (state.port != 0) return access_.address(state.port, with_token, state.certified_names);
    return fmt::format("waiting for port {}: {}; web.listen can name another", web_.listen.port,
                       state.problem);
  }

  void add_route(const Route& route) {
    const std::scoped_lock lock(mutex_);
    routes_[route.path] = route;
  }

  void remove_route(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    routes_.erase(path);
  }

  void open_to(const std::shared_ptr<Room>& room) {
    for (const Route& route : join_routes(room)) add_route(route);
    const std::scoped_lock lock(mutex_);
    room_ = room;
  }

  std::string public_url() const {
    const std::scoped_lock lock(mutex_);
    return public_url_;
  }

  std::string join_link() const {
    const std::scoped_lock lock(mutex_);
    return room_ && !public_url_.empty() ? link_to(*room_, public_url_) : "";
  }

  const std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();
  OutputThread output;
  std::optional<WebServer> server;

 private:
  void renew_public_url() {
    const WebServer::State state = server->state();
    std::string url = state.port == 0 ? "" : public_url_of(web_, state.port, state.certified_names);
    const std::scoped_lock lock(mutex_);
    public_url_ = std::move(url);
  }

  /// Of several that fit, the longest.
  std::optional<Route> route_for(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    std::optional<Route> found;
    for (const auto& [start, route] : routes_) {
      if (start.ends_with('/') ? path.starts_with(start) : path == start) found = route;
    }
    return found;
  }

  /// Without the query, which may hold the token.
  Response redirect_to_tls(const Request& request) const {
    if (public_url().empty() || !request.path.starts_with('/')) return {400, "Ask for this with https://.\n"};
    return {.status = 307,
            .body = "This is served with https://.\n",
            .headers = {{"Location", public_url() + request.path}}};
  }

  void obey(const PageRequest& request, Performance& performance, Editor* editor) try {
    if (request.is_stale(performance.now()))
      throw UserError("A press took too long to arrive, and was ignored.");
    // What a command names may have gone in a reload since it was validated.
    if (const auto* command = std::get_if<Command>(&request.what)) return performance.obey(*command);
    if (!editor) throw UserError("editing is switched off by web.edit");
    editor->ask(std::get<Edit>(request.what));
  } catch (const UserError& error) {
    if (const auto* edit = std::get_if<Edit>(&request.what)) return tell({edit->id, error.what()});
    server->broadcast(WebChannel::live, error_json(error.what()));
  }

  void tell(const Editor::Answer& answer) {
    server->broadcast(WebChannel::live, answer_json(answer.id, answer.refusal));
  }

  void open_stream() {
    stream_.emplace(
        sound_,
        SoundStream::Listener{
            [this](std::string samples) { server->broadcast(WebChannel::listen, std::move(samples), true); },
            [this](const std::string& reason) { server->broadcast(WebChannel::listen, reason); }});
    std::vector<Event> settings;
    settings_.for_each_event({}, [&](const Event& setting) { settings.push_back(setting); });
    stream_->follow(settings, {}, false);
  }

  void follow_with_stream(std::vector<Event> events, Instant now) {
    std::erase_if(events, [&](const Event& event) {
      const auto* message = std::get_if<MidiMessage>(&event.what);
      settings_.note(event);
      return message && message->type() == MidiMessage::note_on && !heard_[message->channel()];
    });
    stream_->follow(events, now, server->audience(WebChannel::listen) > 0);
  }

  void show(Snapshot snapshot, const Traces& traces) {
    const std::vector<Event> events = inbox->events.take();
    for (const Event& event : events) recent_.add(event);
    follow_with_stream(events, snapshot.status.now);
    snapshot.browsers = server->audience(WebChannel::live);
    snapshot_ = std::move(snapshot);
    if (snapshot_->browsers == 0) return;
    const bool with_people = snapshot_->status.now >= next_people_;
    if (with_people) next_people_ = snapshot_->status.now + people_period;
    server->broadcast(WebChannel::live, frame_json(*snapshot_, served_, events, traces, with_people));
  }

  Response get(const Request& request) override {
    if (access_.wants_encrypted(request)) return redirect_to_tls(request);
    const std::optional<Route> route = route_for(request.path);
    if (route && route->is_public) return route->get(request);
    if (const auto file = request.path.starts_with('/') ? embedded_page(page_files(), request.path.substr(1))
                                                        : std::nullopt)
      return access_.refuse_page(request).value_or(*file);
    if (const auto refusal = access_.refuse_data(request)) return *refusal;
    if (route) return route->get(request);
    if (!snapshot_) return {503, "The music is about to start.\n"};
    if (request.path == "/api/status") return {200, status_json(*snapshot_, served_), "application/json"};
    if (request.path == "/api/recent.mid") return {200, recent_.midi_file(), "audio/midi"};
    if (request.path == "/metrics")
      return {200, metrics_of(*snapshot_, visits_.get()), "text/plain; version=0.0.4; charset=utf-8"};
    if (auto file = snapshot_->draft ? download(request.path, *snapshot_->draft) : std::nullopt)
      return *std::move(file);
    return {404, "No such page. There are /, /api/status, /api/recent.mid and /metrics.\n"};
  }

  std::variant<Response, Conversation> open_socket(const Request& request) override {
    if (access_.wants_encrypted(request)) return redirect_to_tls(request);
    if (const std::scoped_lock lock(mutex_); room_ && request.path == join_socket_path)
      return join_socket(room_, request);
    if (auto refusal = access_.refuse_data(request)) return *std::move(refusal);
    if (request.path == "/listen") return Conversation{WebChannel::listen};
    if (request.path != "/live") return Response{404, "No such WebSocket.\n"};
    return Conversation{.greet = std::bind_front(&Parts::greeting, this),
                        .hear = std::bind_front(&Parts::hear, this)};
  }

  std::string greeting() const {
    return greeting_json(served_, served_stream_.get(),
                         recent_.since((snapshot_ ? snapshot_->status.now : 0s) - greeting_length));
  }

  std::string hear(std::string_view message) try {
    requests_.put(parse_request(message, served_));
    return "";
  } catch (const UserError& error) {
    return error_json(error.what());
  }

  const WebSettings web_;
  const Access access_;

  // The performance's thread.
  std::vector<InputSettings> inputs_;
  Traces traces_;
  std::vector<Arrival> unused_;
  Instant next_unused_{};
  std::uint32_t panics_ = 0;
  std::optional<Instant> panicked_at_;

  // Both.
  LockedQueue<PageRequest, 256> requests_;
  std::atomic<int> frames_waiting_ = 0;
  mutable Mutex mutex_;  // guards the next three
  std::map<std::string, Route> routes_;
  std::shared_ptr<Room> room_;
  std::string public_url_;

  // The server's thread.
  PerformanceSettings served_;
  std::shared_ptr<const PerformanceSettings> served_stream_;
  std::shared_ptr<const VisitStore> visits_;
  Instant next_people_{};
  SoundSettings sound_;
  std::bitset<MidiMessage::channels> heard_;
  std::optional<Snapshot> snapshot_;
  RecentMusic recent_;
  SettingsInForce settings_;
  std::optional<SoundStream> stream_;
};

Dashboard::Dashboard(const WebSettings& web, const PerformanceSettings& settings,
                     const std::vector<OutputSettings>& outputs, const Clock& clock)
    : parts_(std::make_unique<Parts>(web, settings, outputs, clock)) {}
Dashboard::~Dashboard() = default;

void Dashboard::play(const Event& event) { parts_->output.play(event); }

void Dashboard::serve(Performance& performance, const std::vector<ConnectionState>& outputs,
                      const std::function<std::vector<Arrival>()>& unused, Editor* editor) {
  parts_->serve(performance, outputs, unused, editor);
}

void Dashboard::reconfigure(const PerformanceSettings& settings, const std::vector<OutputSettings>& outputs) {
  parts_->reconfigure(settings, outputs);
}

void Dashboard::show_streams(std::shared_ptr<const PerformanceSettings> stream) {
  parts_->show_streams(std::move(stream));
}

void Dashboard::show_visits(const std::shared_ptr<const VisitStore>& store, bool recording) {
  parts_->show_visits(store, recording);
}

void Dashboard::add_route(const Route& route) { parts_->add_route(route); }
void Dashboard::remove_route(const std::string& path) { parts_->remove_route(path); }
void Dashboard::open_to(const std::shared_ptr<Room>& room) { parts_->open_to(room); }
std::string Dashboard::public_url() const { return parts_->public_url(); }
std::string Dashboard::join_link() const { return parts_->join_link(); }
std::string Dashboard::certificate_trouble() const { return parts_->server->state().certificate_trouble; }

std::string Dashboard::state(bool with_token) const { return parts_->state(with_token); }
void Dashboard::listen_again() { parts_->server->listen_again(); }
int Dashboard::port() const { return parts_->server->state().port; }

}  // namespace tarrean
