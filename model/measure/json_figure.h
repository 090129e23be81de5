#pragma once

#include <string>
#include <string_view>

namespace tarrean {

/// A JSON object of one number. It spares the trainer Boost's headers, which a bare GPU machine lacks.
std::string json_figure(std::string_view name, double value);

}  // namespace tarrean
