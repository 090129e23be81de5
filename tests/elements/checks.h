#pragma once

#include <c10/util/Logging.h>

// LibTorch's logging has a CHECK of its own, which aborts.
#undef CHECK
#undef CHECK_EQ
#undef CHECK_NE
#undef CHECK_LE
#undef CHECK_LT
#undef CHECK_GE
#undef CHECK_GT
#include <doctest/doctest.h>
