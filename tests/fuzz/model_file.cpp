// Any bytes are a model or are refused, both as a whole file and as the header of a small model's weights.

#include "model/weights/model_file.h"

#include <zlib.h>

#include <boost/json.hpp>
#include <map>

#include "base/user_error.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace tarrean {
namespace {

struct Halves {
  std::string header, weights;
};

const Halves& small_model() {
  static const Halves halves = [] {
    const NetworkSizes sizes{1, 32, 1, 32};
    const std::string file =
        encode_model({sizes, {{"one"}}, {{"songs", "CC0", "nobody"}}, "", initial_weights(sizes, 1)});
    std::uint64_t length = 0;
    file.copy(reinterpret_cast<char*>(&length), sizeof length);
    return Halves{file.substr(sizeof length, length), file.substr(sizeof length + length)};
  }();
  return halves;
}

/// A file with this header and the right checksum, which a fuzzer would never hit on. Throws if it is no
/// JSON.
std::string sealed(std::string_view text) {
  boost::json::value header = boost::json::parse(text);
  boost::json::object& metadata = header.at("__metadata__").as_object();
  metadata.erase("crc32");
  std::map<std::string_view, std::string_view> sorted;
  for (const auto& [key, value] : metadata) sorted.emplace(key, value.as_string());
  std::string summed;
  for (const auto& [key, value] : sorted) summed += value;
  summed += small_model().weights;
  metadata["crc32"] =
      fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size()));
  const std::string json = boost::json::serialize(header);
  const std::uint64_t length = json.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + json + small_model().weights;
}

void offer(std::string_view bytes) {
  try {
    decode_model(bytes, "fuzzed");
  } catch (const UserError&) {
    // Refusing is right.
  }
}

}  // namespace
}  // namespace tarrean

/// The seed is made here, so that it follows the format.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                               unsigned random) {
  if (random % 16 == 0) size = tarrean::small_model().header.copy(reinterpret_cast<char*>(data), room);
  return LLVMFuzzerMutate(data, size, room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  tarrean::offer(bytes);
  std::string file;
  try {
    file = tarrean::sealed(bytes);
  } catch (const std::exception&) {
    return 0;
  }
  tarrean::offer(file);
  return 0;
}
