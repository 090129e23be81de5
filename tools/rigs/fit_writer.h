#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tarrean {

/// Lays out FIT messages by hand.
class FitWriter {
 public:
  struct Field {
    int number, size;
    std::uint64_t value;
  };
  enum Message { sport = 12, session = 18, record = 20, monitoring = 55, hrv = 78 };
  static constexpr std::uint32_t start = 1'070'000'030;  // two seconds before the five low bits wrap

  bool big_endian = false;
  int developer_bytes = 0;

  /// Defines the message anew. With `low_bits` of a time, its header is a compressed one.
  FitWriter& add(int message, const std::vector<Field>& fields, int low_bits = -1) {
    body_ += {char(developer_bytes ? 0x61 : 0x41), 0, big_endian};
    body_ += number(message, 2, big_endian) + char(fields.size());
    for (const Field& field : fields) body_ += {char(field.number), char(field.size), 2};
    if (developer_bytes) body_ += {1, 3, char(developer_bytes), 0};
    body_ += char(low_bits < 0 ? 1 : 0xA0 | (low_bits & 31));
    for (const Field& field : fields) body_ += number(field.value, field.size, big_endian);
    body_.append(developer_bytes, 'd');
    return *this;
  }

  std::string bytes() const {
    const std::string file = "\x0c\x20" + number(2100, 2) + number(body_.size(), 4) + ".FIT" + body_;
    unsigned sum = 0;
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit)
      sum = sum >> 1 ^ ((sum ^ file[bit / 8] >> bit % 8) & 1) * 0xA001;
    return file + number(sum, 2);
  }

 private:
  static std::string number(std::uint64_t value, int size, bool big_endian = false) {
    std::string bytes;
    for (int i = 0; i < size; ++i) bytes += char(value >> 8 * (big_endian ? size - 1 - i : i));
    return bytes;
  }

  std::string body_;
};

}  // namespace tarrean
