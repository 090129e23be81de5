#pragma once

#include <boost/json/fwd.hpp>

#include "model/weights/outline.h"

namespace tarrean {

boost::json::value outline_to_json(const Outline& outline);

/// Throws std::exception.
Outline outline_from_json(const boost::json::value& object);

}  // namespace tarrean
