#include "model/weights/tensor_file.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/json.hpp>
#include <cmath>
#include <cstring>

#include "base/user_error.h"

namespace tarrean {
namespace {

namespace json = boost::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t most_header_bytes = 4 << 20;

// Scaling by 2^112 moves between the exponent biases of the two formats, subnormal numbers included.
float from_half(std::uint16_t half) {
  const float size = std::bit_cast<float>(std::uint32_t(half & 0x7fff) << 13) * 0x1p112F;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) | std::uint32_t(half & 0x8000) << 16);
}

std::uint16_t to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(std::min(std::abs(value), 65504.0F) * 0x1p-112F);
  return (bits + 0x1000) >> 13 | (std::signbit(value) ? 0x8000 : 0);
}

template <class Number>
void append(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class Number>
Number number_at(std::string_view bytes, std::size_t index) {
  Number number;
  std::memcpy(&number, bytes.data() + index * sizeof number, sizeof number);
  return number;
}

/// Calls `work` with the index and the bits of each half. The compiler vectorises runs of a fixed length,
/// which are copied so that it knows that `work` does not write to them.
template <class Work>
void for_each_half(std::string_view bytes, Work work) {
  std::array<std::uint16_t, 64> run;
  std::size_t first = 0;
  for (; first + run.size() <= bytes.size() / 2; first += run.size()) {
    std::memcpy(run.data(), &bytes[2 * first], sizeof run);
    for (std::size_t i = 0; i < run.size(); ++i) work(first + i, run[i]);
  }
  for (; first < bytes.size() / 2; ++first) work(first, number_at<std::uint16_t>(bytes, first));
}

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

/// Covers the other metadata too, so that no damage goes unseen.
std::string checksum(const decltype(TensorFile::metadata)& metadata, std::string_view data) {
  uLong sum = 0;
  const auto add = [&](std::string_view bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  for (const auto& [key, value] : metadata) {
    if (key != "crc32") add(value);
  }
  add(data);
  return fmt::format("{:08x}", sum);
}

/// `unclaimed` keeps overlapping tensors from taking more memory than the file's size allows.
Tensor decode_tensor(const json::value& entry, std::string_view data, std::size_t& unclaimed) {
  const bool half = entry.at("dtype") == "F16";
  require(half || entry.at("dtype") == "F32", "a tensor is neither F16 nor F32");
  Tensor tensor{json::value_to<std::vector<std::int64_t>>(entry.at("shape"))};
  const auto [from, to] = json::value_to<std::pair<std::size_t, std::size_t>>(entry.at("data_offsets"));
  double count = 1;
  for (const std::int64_t size : tensor.shape) count *= double(std::max<std::int64_t>(size, 0));
  require(
      from < to && to <= data.size() && to - from <= unclaimed && double(to - from) == count * (half ? 2 : 4),
      "a tensor's shape and place disagree");
  unclaimed -= to - from;
  data = data.substr(from, to - from);
  std::uint16_t out_of_range = 0;
  if (half) {
    tensor.halves = data;
    // The highest exponent, of infinity and NaN, carries into the top bit.
    for_each_half(
        data, [&](std::size_t, std::uint16_t bits) { out_of_range |= ((bits & 0x7c00) + 0x0400) & 0x8000; });
  } else {
    tensor.values.resize(data.size() / 4);
    std::memcpy(tensor.values.data(), data.data(), data.size());
    out_of_range = !std::ranges::all_of(tensor.values, [](float value) { return std::abs(value) <= 65504; });
  }
  require(out_of_range == 0, "a weight is out of range");
  return tensor;
}

TensorFile decode(std::string_view bytes, std::string_view name, std::string_view format, int version) {
  require(bytes.size() >= 8, "it is too short");
  const auto header_size = number_at<std::uint64_t>(bytes, 0);
  require(header_size <= std::min(most_header_bytes, bytes.size() - 8), "it has no safetensors header");
  const json::value header = json::parse(bytes.substr(8, header_size));
  const std::string_view data = bytes.substr(8 + header_size);
  TensorFile file;
  if (const auto* metadata = header.as_object().if_contains("__metadata__")) {
    for (const auto& [key, value] : metadata->as_object()) file.metadata.emplace(key, value.as_string());
  }
  if (file.metadata["format"] != format) throw UserError("{}: not a {} file", name, format);
  if (const int stored = std::stoi(file.metadata["version"]); stored > version) {
    throw UserError("{}: format version {} is newer than this program's {}: upgrade Tarrean", name, stored,
                    version);
  }
  const std::string sum = checksum(file.metadata, data);
  require(file.metadata["crc32"] == sum, "its checksum is wrong");
  std::size_t unclaimed = data.size();
  for (const auto& [key, entry] : header.as_object()) {
    if (key != "__metadata__") file.tensors.emplace(key, decode_tensor(entry, data, unclaimed));
  }
  return file;
}

}  // namespace

Tensor Tensor::unpacked() const {
  if (halves.empty()) return *this;
  Tensor tensor{shape, std::vector<float>(halves.size() / 2)};
  for_each_half(halves, [floats = tensor.values.data()](std::size_t i, std::uint16_t bits) {
    floats[i] = from_half(bits);
  });
  return tensor;
}

void unpack_all(Tensors& tensors) {
  for (auto& [name, tensor] : tensors) {
    if (!tensor.halves.empty()) tensor = tensor.unpacked();
  }
}

std::string encode_tensor_file(const TensorFile& file, std::string_view format, int version,
                               Precision precision) {
  const bool half = precision == Precision::half;
  json::object header;
  std::string data;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t from = data.size();
    for (const float value : tensor.values) half ? append(data, to_half(value)) : append(data, value);
    header[name] = {{"dtype", half ? "F16" : "F32"},
                    {"shape", json::value_from(tensor.shape)},
                    {"data_offsets", json::array{from, data.size()}}};
  }
  auto metadata = file.metadata;
  metadata["format"] = format;
  metadata["version"] = std::to_string(version);
  metadata["crc32"] = checksum(metadata, data);
  header["__metadata__"] = json::value_from(metadata);
  std::string text = json::serialize(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  std::string bytes;
  append(bytes, std::uint64_t{text.size()});
  return bytes + text + data;
}

TensorFile decode_tensor_file(std::string_view bytes, std::string_view name, std::string_view format,
                              int version, Unpack unpack) {
  try {
    TensorFile file = decode(bytes, name, format, version);
    if (unpack == Unpack::now) unpack_all(file.tensors);
    return file;
  } catch (const UserError&) {
    throw;
  } catch (const std::exception& error) {
    throw UserError("{}: damaged, or not a {} file ({})", name, format, error.what());
  }
}

}  // namespace tarrean
