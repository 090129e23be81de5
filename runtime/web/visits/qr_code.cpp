#include "runtime/web/visits/qr_code.h"

#include <fmt/core.h>
#include <qrencode.h>

#include <memory>

namespace tarrean {

QrCode qr_code_of(const std::string& text) {
  const std::unique_ptr<QRcode, void (*)(QRcode*)> code(
      QRcode_encodeString(text.c_str(), 0, QR_ECLEVEL_M, QR_MODE_8, 1), QRcode_free);
  if (!code) return {};
  QrCode drawn{code->width};
  for (int square = 0; square < drawn.size * drawn.size; ++square) {
    // The higher bits tell what the square is for.
    if (code->data[square] & 1)
      drawn.path += fmt::format("M{} {}h1v1h-1z", square % drawn.size, square / drawn.size);
  }
  return drawn;
}

}  // namespace tarrean
