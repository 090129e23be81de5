#include <cmath>
#include <cstdlib>
#include <sstream>
#include <string>

#include "runtime/library/tarrean.h"

namespace {

/// Only a lack of memory may be a failure.
void expect_no_failure(tarrean_result result) {
  if (result == TARREAN_FAILURE) std::abort();
}

void drain(tarrean_music* music, double& latest) {
  for (tarrean_event event; tarrean_next_event(music, &event); latest = event.time) {
    if (!(event.time >= latest) || event.size == 0 || event.size > 3) std::abort();
  }
}

void fill(tarrean_music* music) {
  constexpr int frames = 256;
  float sound[2 * frames];
  tarrean_fill(music, sound, sound + 1, frames, 2);
  for (const float sample : sound) {
    if (!(std::abs(sample) <= 1)) std::abort();
  }
}

}  // namespace

/// The input is a configuration, a % and then a call on each line: its letter, a name, and numbers.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream text(std::string(reinterpret_cast<const char*>(data), size));
  std::string configuration;
  std::getline(text, configuration, '%');
  const tarrean_options options{configuration.c_str(), 1, 8000, 1};
  tarrean_music* music = nullptr;
  expect_no_failure(tarrean_create(&options, &music));

  double now = 0, latest = 0;
  for (std::string line; now < 1 && std::getline(text, line);) {
    std::istringstream words(line);
    std::string call, name, word;
    words >> call >> name;
    double numbers[7]{};
    int count = 0;
    while (count < 7 && words >> word) numbers[count++] = std::strtod(word.c_str(), nullptr);
    const char* const given = name.empty() ? nullptr : name.c_str();
    if (call == "p") expect_no_failure(tarrean_push(music, given, numbers[0], numbers + 1, count - 1));
    if (call == "s") expect_no_failure(tarrean_set(music, given, numbers[0]));
    if (call == "n") expect_no_failure(tarrean_set_name(music, given, word.c_str()));
    if (call == "r") expect_no_failure(tarrean_release(music, given));
    if (call == "k") expect_no_failure(tarrean_accent(music, numbers[0]));
    if (call == "w") expect_no_failure(tarrean_workout(music, given));
    if (call == "e") expect_no_failure(tarrean_finish(music));
    if (call != "a") continue;
    expect_no_failure(tarrean_advance(music, now += 0.125));
    drain(music, latest);
    fill(music);
    if (!std::isfinite(tarrean_tempo(music))) std::abort();
  }
  tarrean_destroy(music);
  return 0;
}
