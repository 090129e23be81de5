#pragma once

#include <fmt/format.h>

#include <boost/json.hpp>
#include <cmath>
#include <span>

#include "base/time.h"
#include "mapping/control.h"

namespace tarrean::to_json {

namespace json = boost::json;

/// Three decimals, or six under 1. JSON has no NaN, and Boost.JSON would write the double 72 as 7.2E1.
inline json::value number(double value) {
  const double scale = std::abs(value) < 1 ? 1e6 : 1e3, rounded = std::round(value * scale) / scale;
  if (!std::isfinite(rounded)) return nullptr;
  return rounded == std::trunc(rounded) && std::abs(rounded) < 1e15 ? json::value(std::int64_t(rounded))
                                                                    : json::value(rounded);
}
inline json::value number(std::optional<double> value) { return number(value.value_or(NAN)); }
inline json::value seconds(Duration time) { return number(std::round(to_seconds(time) * 1000) / 1000); }

inline json::value value_of(const ControlValue& value) {
  const auto* name = std::get_if<std::string>(&value);
  return name ? json::value(*name) : number(std::get<double>(value));
}

json::array list_of(const auto& items, auto convert) {
  json::array list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

inline json::array list_of(std::span<const std::string> texts) {
  return json::array(texts.begin(), texts.end());
}
inline json::array pair_of(Range range) { return {number(range.from), number(range.to)}; }

}  // namespace tarrean::to_json
