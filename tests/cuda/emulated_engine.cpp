// The GPU engine's own source, compiled against emulated/.
#include "model/cuda/cuda_engine.cu"
