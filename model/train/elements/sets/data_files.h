#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/corpus/library.h"
#include "model/score/score.h"

namespace tarrean {

template <class Item>
using BySplit = std::array<std::vector<Item>, split_count>;

/// Of every eight pieces in order of name, five are for training, one for validation and two for the test.
constexpr Split split_of_piece(std::size_t rank) {
  return rank % 4 == 3 ? test : rank % 8 == 2 ? validation : training;
}

/// The folder of a set. Throws UserError when it is not there.
std::filesystem::path set_folder(const std::filesystem::path& data, std::string_view name);

/// The files under a folder whose names end so, in order.
std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder, std::string_view ending);

/// Calls `use(score, file's index)` for every piece in the files, from several threads. A broken file is
/// named on standard error, and skipped.
void for_each_score(const std::vector<std::filesystem::path>& files,
                    const std::function<void(const Score&, std::size_t)>& use);

/// A published set's table, whose cells hold no separator: a comma, a tab or a space.
class DataTable {
 public:
  DataTable(const std::filesystem::path& path, char separator, bool has_header);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return header_.size(); }

  // These throw UserError, naming the file.
  std::size_t column(std::string_view name) const;
  const std::string& text(std::size_t row, std::size_t column) const;
  double number(std::size_t row, std::size_t column) const;
  std::vector<double> numbers(std::size_t column) const;

 private:
  std::filesystem::path path_;
  std::vector<std::string> header_;
  std::vector<std::vector<std::string>> rows_;
};

/// Between a place among `marks`, such as beat 2.5, and its time. Beyond the ends it runs straight on. There
/// are at least two marks, in order.
double time_of_place(const std::vector<double>& marks, double place);
double place_of_time(const std::vector<double>& marks, double time);

}  // namespace tarrean
