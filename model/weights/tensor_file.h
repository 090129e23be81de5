#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tarrean {

struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<float> values;  // row by row

  bool operator==(const Tensor&) const = default;
};
using Tensors = std::map<std::string, Tensor, std::less<>>;

/// The contents of a .safetensors file.
struct TensorFile {
  std::map<std::string, std::string, std::less<>> metadata;
  Tensors tensors;
};

enum class Precision { half, single };

inline constexpr std::size_t most_tensor_file_bytes = std::size_t{2} << 30;

/// Adds `format`, `version` and a checksum to the metadata.
std::string encode_tensor_file(const TensorFile& file, std::string_view format, int version,
                               Precision precision);

/// Throws UserError, beginning with `name`, when the bytes are damaged, of another format or of a newer
/// version.
TensorFile decode_tensor_file(std::string_view bytes, std::string_view name, std::string_view format,
                              int version);

}  // namespace tarrean
