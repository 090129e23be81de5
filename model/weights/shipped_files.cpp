#include "model/weights/shipped_files.h"

#include <span>

#include "base/embedded_file.h"
#include "base/user_error.h"

namespace tarrean {

std::span<const EmbeddedFile> shipped_model_files();

std::string_view shipped_weights(std::string_view name) {
  for (const EmbeddedFile& file : shipped_model_files()) {
    if (file.name == name) return file.bytes;
  }
  throw UserError("this program was built without model/styles/{}", name);
}

}  // namespace tarrean
