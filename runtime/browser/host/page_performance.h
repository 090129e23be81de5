#pragma once

#include "runtime/browser/host/page_config.h"
#include "runtime/browser/host/web_midi_output.h"
#include "runtime/core/simulation.h"
#include "runtime/web/recent_music.h"
#include "runtime/web/snapshot.h"

namespace tarrean {

/// A performance whose clock is a page's sound. It keeps a little ahead of that, so every reading is of its
/// past. It speaks the dashboard's JSON. Everything throws UserError for the user's mistakes.
class PagePerformance final : private Output {
 public:
  PagePerformance(PageConfig config, std::uint64_t seed);

  /// The music goes on, as through the daemon's reload.
  void reconfigure(PageConfig config);

  void hear(std::string_view input, Sample sample);
  /// One Heart Rate Measurement.
  void hear_strap(std::string_view input, Instant time, std::span<const std::uint8_t> bytes);
  void obey(std::string_view json);

  void advance(Instant end, std::chrono::local_seconds local_time);
  void finish() { simulation_.finish(); }

  void set_midi_clock(bool sent);
  void greet_midi_port() { midi_.greet(simulation_.now()); }

  /// Each gives what has come since it was last asked.
  std::string take_sound() { return std::exchange(sound_, {}); }
  std::vector<WebMidiOutput::Message> take_midi() { return midi_.take(); }
  std::string take_frame();

  std::string setup() const;
  const PageConfig& config() const { return config_; }
  std::string midi_file() const { return recent_.midi_file(); }

 private:
  struct Fed {
    Instant latest = Instant::min();
    std::optional<ChannelReader> strap;
  };

  void play(const Event& event) override;
  void prepare_inputs();
  std::optional<std::size_t> index_of(std::string_view input) const;

  PageConfig config_;
  std::vector<Fed> fed_;  // by input
  std::string sound_;
  WebMidiOutput midi_;
  RecentMusic recent_;
  std::vector<Event> unshown_;
  Traces traces_;
  std::chrono::local_seconds local_time_{};
  Simulation simulation_;
};

}  // namespace tarrean
