#pragma once

#include <filesystem>

namespace tarrean {

/// Trains the paper's melody networks, ours and TARREAN on the same tunes for `cpu_seconds` each, and prints
/// their bits a note on tunes that none has seen. `tunes` is a folder of scores. Throws UserError.
void print_melody_table(const std::filesystem::path& tunes, double cpu_seconds);

}  // namespace tarrean
