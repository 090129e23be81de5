// The little that the core needs of its libraries beyond their headers.

#include <zlib.h>

#include <boost/crc.hpp>
#include <boost/json/src.hpp>

/// Emscripten's own zlib would be downloaded in the middle of the build.
uLong crc32_z(uLong sum, const Bytef* bytes, z_size_t size) {
  boost::crc_32_type crc(__builtin_bitreverse32(~sum));
  crc.process_bytes(bytes, size);
  return crc.checksum();
}
