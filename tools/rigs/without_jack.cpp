// Stands in where a build has no JACK.

#include "base/platform/libraries.h"
#include "tools/rigs/jack_listener.h"

namespace tarrean {

JackListener::JackListener(const Clock& clock, Duration) : clock_(clock) {
  throw UserError("{}", how_to_get(Library::jack));
}
JackListener::~JackListener() = default;
JackListener::Heard JackListener::heard() const { return {}; }
std::vector<JackListener::Onset> JackListener::onsets() const { return {}; }
void JackListener::listen_to(const char*) {}
std::vector<float> JackListener::sound() const { return {}; }

}  // namespace tarrean
