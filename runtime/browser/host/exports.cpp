// What app/core.js calls. A text or a file comes as an address and a size. Each call returns whether it
// succeeded, and leaves its answer, or else the reason, where `answer_data` points.

#include <fmt/format.h>

#include "base/user_error.h"
#include "runtime/browser/host/page_files.h"
#include "runtime/browser/host/page_performance.h"
#include "runtime/browser/host/sound_packet.h"
#include "runtime/synth/catalogue.h"
#include "runtime/web/to_json.h"

#define TARREAN_EXPORT extern "C" [[gnu::used]]

namespace tarrean {
namespace {

std::string answer;
std::unique_ptr<PagePerformance> performance;  // in the worker
std::unique_ptr<HostedSound> hosted_sound;     // in the audio worklet

bool answer_with(auto work) noexcept {
  try {
    answer.clear();
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
    } else {
      answer = work();
    }
    return true;
  } catch (const std::bad_alloc&) {
    answer = "out of memory";
  } catch (const std::exception& error) {
    answer = error.what();
  }
  return false;
}

PagePerformance& playing() {
  if (!performance) throw UserError("nothing is playing");
  return *performance;
}

}  // namespace

TARREAN_EXPORT char* allocate(std::size_t size) { return new (std::nothrow) char[size]; }
TARREAN_EXPORT void release(const char* bytes) { delete[] bytes; }
TARREAN_EXPORT const char* answer_data() { return answer.data(); }
TARREAN_EXPORT std::size_t answer_size() { return answer.size(); }

TARREAN_EXPORT bool add_file(const char* name, std::size_t name_size, const char* bytes, std::size_t size,
                             bool is_shipped) {
  return answer_with([&] {
    if (is_shipped) return page_files::add_shipped({name, name_size}, {bytes, size});
    page_files::add({name, name_size}, {bytes, size});
  });
}

/// Unpacks the shipped network and builds the instruments, so that no tap waits for that.
TARREAN_EXPORT bool prepare() {
  return answer_with([] { shipped_style(""), synth::own_instruments(); });
}

/// Begins a performance, or changes the one that plays. Answers with the `Opened` of app/app.d.ts.
TARREAN_EXPORT bool configure(const char* text, std::size_t text_size, const char* name,
                              std::size_t name_size, StandIn stand_in, std::uint32_t seed) {
  return answer_with([&] {
    PageConfig config = read_page_config({text, text_size}, {name, name_size}, stand_in);
    if (performance) {
      performance->reconfigure(std::move(config));
    } else {
      performance = std::make_unique<PagePerformance>(std::move(config), seed);
    }
    const auto described = [](const InputSettings& input) {
      return boost::json::object{{"name", input.name},
                                 {"kind", input.expression ? "signal" : kind_names[int(input.kind)]}};
    };
    const PageConfig& opened = performance->config();
    return fmt::format(R"({{"message": {}, "inputs": {}, "leftAside": {}, "clock": {}}})",
                       performance->setup(), serialize(to_json::list_of(opened.settings.inputs, described)),
                       serialize(to_json::list_of(opened.left_aside)), opened.midi.clock);
  });
}

TARREAN_EXPORT bool hear(const char* input, std::size_t input_size, double time, int channels, double x,
                         double y, double z) {
  return answer_with([&] { playing().hear({input, input_size}, {from_seconds(time), {x, y, z}, channels}); });
}

TARREAN_EXPORT bool hear_strap(const char* input, std::size_t input_size, double time,
                               const std::uint8_t* bytes, std::size_t size) {
  return answer_with([&] { playing().hear_strap({input, input_size}, from_seconds(time), {bytes, size}); });
}

TARREAN_EXPORT bool command(const char* json, std::size_t size) {
  return answer_with([&] { playing().obey({json, size}); });
}

TARREAN_EXPORT bool route_midi(bool with_clock, bool is_new_port) {
  return answer_with([&] {
    playing().set_midi_clock(with_clock);
    if (is_new_port) playing().greet_midi_port();
  });
}

/// `local_time` is the wall's, in seconds since 1970. Answers with a packet for `play_sound`.
TARREAN_EXPORT bool advance(double time, double local_time) {
  return answer_with([&] {
    playing().advance(from_seconds(time),
                      std::chrono::local_seconds(std::chrono::seconds(std::int64_t(local_time))));
    return playing().take_sound();
  });
}

TARREAN_EXPORT bool take_midi() {
  return answer_with([] {
    const std::vector<WebMidiOutput::Message> messages = playing().take_midi();
    return std::string(reinterpret_cast<const char*>(messages.data()), std::span(messages).size_bytes());
  });
}

TARREAN_EXPORT bool take_frame() {
  return answer_with([] { return playing().take_frame(); });
}

TARREAN_EXPORT bool midi_file() {
  return answer_with([] { return playing().midi_file(); });
}

/// Ends the notes that sound. Answers with the last packet for `play_sound`.
TARREAN_EXPORT bool finish() {
  return answer_with([] { return playing().finish(), playing().take_sound(); });
}

TARREAN_EXPORT bool forget() {
  return answer_with([] { performance.reset(); });
}

TARREAN_EXPORT bool begin_sound(int rate) {
  return answer_with([&] {
    hosted_sound.reset();
    hosted_sound = std::make_unique<HostedSound>(rate);
  });
}

TARREAN_EXPORT bool play_sound(const char* packet, std::size_t size) {
  return answer_with([&] { play_packet({packet, size}, *hosted_sound); });
}

/// Writes the left side's frames, and after them the right side's.
TARREAN_EXPORT void fill_sound(float* samples, int frames) {
  hosted_sound->fill(samples, samples + frames, frames, 1);
}

}  // namespace tarrean
