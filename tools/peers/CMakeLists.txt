# A project of its own, which compare.py configures with -DLLAMA_SOURCE=FOLDER.
cmake_minimum_required(VERSION 3.25)
project(llama_step LANGUAGES C CXX)

set(CMAKE_BUILD_TYPE Release)
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(GGML_NATIVE ON CACHE BOOL "")
set(GGML_OPENMP OFF CACHE BOOL "") # one thread has no use for its barriers
add_subdirectory(${LLAMA_SOURCE} llama EXCLUDE_FROM_ALL)

add_executable(llama_step llama_step.cpp)
target_compile_features(llama_step PRIVATE cxx_std_20)
target_link_libraries(llama_step PRIVATE llama)
