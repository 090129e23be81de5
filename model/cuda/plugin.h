#pragma once

#include "model/engine/engine.h"

/// The one entry of libtarrean-cuda.so. The caller owns the engine. Throws std::runtime_error.
extern "C" tarrean::Engine* tarrean_new_cuda_engine(const tarrean::NetworkSizes& sizes);
