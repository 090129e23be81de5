#pragma once

namespace tarrean {

struct ControlSettings {};

}  // namespace tarrean
