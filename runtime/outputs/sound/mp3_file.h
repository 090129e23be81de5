#pragma once

#include <filesystem>
#include <memory>
#include <span>

struct sf_private_tag;

namespace tarrean {

/// A stereo MP3 file at the usual rate. Its bit rate is constant, so it can be played and sought in while it
/// grows, and after a power cut. Everything throws UserError.
class Mp3File {
 public:
  static constexpr int bytes_a_second = 96'000 / 8;

  explicit Mp3File(const std::filesystem::path& path);

  /// Left and right take turns.
  void append(std::span<const float> samples);
  void finish();

 private:
  std::filesystem::path path_;
  std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> file_;
};

}  // namespace tarrean
