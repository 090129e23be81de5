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
  std::string_view halves;    // in place of `values`, where they were left in their file

  /// A copy that has its `values`.
  Tensor unpacked() const;

  bool operator==(const Tensor&) const = default;
};
using Tensors = std::map<std::string, Tensor, std::less<>>;

/// The contents of a .safetensors file.
struct TensorFile {
  std::map<std::string, std::string, std::less<>> metadata;
  Tensors tensors;
};

enum class Precision { half, single };

/// With `on_use`, tensors of half precision are left in the file's bytes, which must outlive them. A network
/// can then be packed for an engine without ever being floats as a whole.
enum class Unpack : bool { now, on_use };

inline constexpr std::size_t most_tensor_file_bytes = std::size_t{2} << 30;

/// Adds `format`, `version` and a checksum to the metadata.
std::string encode_tensor_file(const TensorFile& file, std::string_view format, int version,
                               Precision precision);

/// Throws UserError, beginning with `name`, when the bytes are damaged, of another format or of a newer
/// version.
TensorFile decode_tensor_file(std::string_view bytes, std::string_view name, std::string_view format,
                              int version, Unpack unpack = Unpack::now);

void unpack_all(Tensors& tensors);

}  // namespace tarrean
