# libtarrean-cuda.so, which the player loads for --device cuda.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Machine code for Hopper, and PTX that the driver compiles for any card since Turing.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
endif()
enable_language(CUDA)
# CMake knows these from 3.25.2 on, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")

add_library(tarrean-cuda MODULE cuda_engine.cu)
set_target_properties(tarrean-cuda PROPERTIES CUDA_STANDARD 20 UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  COMPILE_OPTIONS "--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror")
target_include_directories(tarrean-cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tarrean-cuda PRIVATE CUDA::cublas)
