#pragma once

#include "runtime/core/performance.h"
#include "runtime/outputs/connection_state.h"
#include "runtime/outputs/output_settings.h"
#include "runtime/web/editing/editor.h"
#include "runtime/web/server/http.h"
#include "runtime/web/web_settings.h"
#include "sensors/live/live_inputs.h"

namespace tarrean {

class Room;
class VisitStore;

/// The live page, /api/status and /metrics. It is one of the performance's outputs, and must outlive it.
/// The sequencer only ever hands it events, and the sensors' thread copies of the status: all else happens on
/// the server's thread.
class Dashboard final : public Output {
 public:
  /// How often to call `serve`.
  static constexpr Duration period = std::chrono::milliseconds(40);

  /// `outputs` shape the sound of its Listen button. Throws UserError.
  Dashboard(const WebSettings& web, const PerformanceSettings& settings,
            const std::vector<OutputSettings>& outputs, const Clock& clock);
  ~Dashboard() override;

  void play(const Event& event) override;

  /// On the performance's thread: carries out what browsers have asked, and sends them a frame. Their edits
  /// go to `editor`, and are refused without one.
  void serve(Performance& performance, const std::vector<ConnectionState>& outputs,
             const std::function<std::vector<Arrival>()>& unused, Editor* editor = nullptr);

  /// For a configuration that has been read again, with the same [web] table.
  void reconfigure(const PerformanceSettings& settings, const std::vector<OutputSettings>& outputs);

  /// What each personal stream plays by, or null.
  void show_streams(std::shared_ptr<const PerformanceSettings> stream);

  /// Serves the kiosk, and the pages and counts of `store`, which may be null. `recording`: it gets new ones.
  void show_visits(const std::shared_ptr<const VisitStore>& store, bool recording);

  /// Any thread may call these two. A route replaces one of the same path. A request that is being answered
  /// keeps a copy of its route.
  void add_route(const Route& route);
  void remove_route(const std::string& path);
  /// Lets phones join `room`.
  void open_to(const std::shared_ptr<Room>& room);

  /// For any thread: how a visitor's phone reaches the server, with no last slash. Empty until the port is
  /// open and `serve` has seen it.
  std::string public_url() const;
  /// For any thread, and for no public route. Empty if no input has `join`.
  std::string join_link() const;
  /// Empty when all is well.
  std::string certificate_trouble() const;

  /// Tries a port that was taken now, rather than within a second.
  void listen_again();

  /// Its address, or why it has none. The token is in it only if `with_token`.
  std::string state(bool with_token) const;
  int port() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tarrean
