#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/platform/files.h"

struct sf_private_tag;

namespace tarrean {

/// A WAV file of 16 bits at the usual rate, which appears only when it is whole. Everything throws UserError.
class WavFile {
 public:
  WavFile(const std::filesystem::path& path, int channels);

  /// The channels take turns.
  void append(std::span<const float> samples);
  void finish();

 private:
  std::filesystem::path path_;
  std::optional<FileDraft> draft_;
  std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> file_;
};

}  // namespace tarrean
