#pragma once

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cmath>

namespace tarrean {

/// JSON has no NaN.
inline boost::json::value json_number(double value) {
  return std::isfinite(value) ? boost::json::value(value) : nullptr;
}

/// If set, it gets what would be printed, so that several commands can give one document.
inline boost::json::value* json_destination = nullptr;

inline void print_json(const boost::json::value& value) {
  if (json_destination) {
    *json_destination = value;
  } else {
    fmt::print("{}\n", serialize(value));
  }
}

}  // namespace tarrean
