#pragma once

#include <string>

namespace tarrean {

/// A QR code as an SVG path of its dark squares, each 1 wide, from the origin.
struct QrCode {
  int size = 0;  // squares across; 0 for a text that is empty or too long
  std::string path;
};

QrCode qr_code_of(const std::string& text);

}  // namespace tarrean
