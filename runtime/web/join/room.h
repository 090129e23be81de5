#pragma once

#include <unordered_map>
#include <variant>

#include "base/platform/mutex.h"
#include "base/rate_limit.h"
#include "mapping/input_report.h"
#include "runtime/core/settings.h"
#include "runtime/web/join/join_code.h"
#include "runtime/web/join/phone_clock.h"
#include "runtime/web/join/phone_message.h"

namespace tarrean {

/// The phones that have joined, and their readings on the way to the inputs that have `join`. The code buys a
/// phone a pass, and with that it connects as often as it must. Any thread may call any method.
class Room {
 public:
  static constexpr std::size_t most_phones = 200;  // connected at once
  static constexpr std::size_t most_passes = 2000;
  static constexpr int newcomers_at_once = 400, newcomers_a_second = 5;
  /// For each phone. Three seconds' worth may come at once, as they do after a stall.
  static constexpr int messages_a_second = 100, readings_a_second = 250;
  static constexpr Duration oldest_reading = std::chrono::seconds(2);
  /// A phone that says nothing for so long is no longer connected.
  static constexpr Duration longest_silence = std::chrono::seconds(10);
  /// In a full room, one that has sent no reading for so long gives way to a newcomer.
  static constexpr Duration longest_idling = std::chrono::minutes(1);
  /// Since its phone was last heard.
  static constexpr Duration pass_life = std::chrono::hours(1);

  enum class Refusal : std::uint8_t { closed, expired, full };
  static constexpr std::array<std::string_view, 3> refusal_names{"closed", "expired", "full"};

  /// One connection of a phone. Its next one ends it.
  struct Line {
    std::string pass;
    std::uint64_t number = 0;
  };

  /// `wake` asks for a call of `deliver`, and must not make it itself.
  Room(std::function<Instant()> clock, std::function<void()> wake);

  /// Phones stay through a change.
  void configure(std::span<const InputSettings> inputs);
  /// Hands on what has come. One phone's times never go back, nor lie after the clock.
  void deliver(const std::function<void(std::size_t input, const Sample&)>& receiver);
  /// Fills in the `device` of the room's inputs.
  void report(std::span<InputReport> inputs) const;
  /// Whether a newcomer would be turned away.
  bool is_full();
  /// Notes what is made of each phone's readings, to tell it.
  void show(std::span<const InputReport> inputs);

  /// Empty while no input has `join`.
  std::string code();
  /// Gives `pass` back while that is good, and otherwise a new one for a good `code`.
  std::variant<Refusal, std::string> enter(std::string_view code, const std::string& pass);
  std::variant<Refusal, Line> connect(const std::string& pass);
  /// Returns the phone's news, twice a second at most. Too many messages end the line.
  std::string hear(const Line& line, std::string_view message);
  bool is_over(const Line& line) const;

 private:
  struct Phone {
    std::string name;
    Instant heard_at{};
    Instant active_at{};     // its latest reading, or when it connected
    std::uint64_t line = 0;  // 0: none
    PhoneClock clock;
    RateLimit messages{3 * messages_a_second, Duration(std::chrono::seconds(1)) / messages_a_second};
    RateLimit readings{3 * readings_a_second, Duration(std::chrono::seconds(1)) / readings_a_second};
    std::array<Instant, kind_names.size()> latest{};  // the time of its last sample of each kind
    std::optional<PhoneSensor> sensor;                // that it last used
    std::optional<MemberReport> own;
    Instant next_news{};

    bool is_connected(Instant now) const { return line != 0 && now - heard_at < longest_silence; }
  };
  struct Input {
    std::size_t index;
    Kind kind;
  };

  Phone* holder_of(const std::string& pass, Instant now);
  /// Empty if there is none. Otherwise who must go for it, or null.
  std::optional<Phone*> find_place(const Phone* newcomer, Instant now);
  std::string make_pass(Instant now);
  void take(Phone& phone, PhoneSample sample, Instant now);
  PhoneNews news_for(const Phone& phone) const;

  const std::function<Instant()> clock_;
  const std::function<void()> wake_;

  mutable Mutex mutex_;  // guards all the rest
  std::vector<Input> inputs_;
  JoinCode code_;
  std::unordered_map<std::string, Phone> phones_;  // by pass
  std::shared_ptr<const MemberNames> names_;
  RateLimit newcomers_{newcomers_at_once, Duration(std::chrono::seconds(1)) / newcomers_a_second};
  std::uint64_t passes_made_ = 0, lines_made_ = 0;
  Instant next_showing_{};
  std::vector<PhoneSample> waiting_;
  std::array<TrafficCounts, kind_names.size()> counts_{};  // of samples, by kind
  std::uint64_t unreadable_ = 0, unwanted_ = 0;
};

}  // namespace tarrean
