#pragma once

#include <span>
#include <string_view>

namespace tarrean {

/// A file that the build put inside the program (`tarrean_embed` in cmake/folders.cmake).
struct EmbeddedFile {
  std::string_view name;
  std::string_view bytes;
};

}  // namespace tarrean
