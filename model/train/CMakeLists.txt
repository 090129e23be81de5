# The system's LibTorch, unless CMAKE_PREFIX_PATH names another, such as the folder of a PyTorch.
find_library(torch_library torch_cpu REQUIRED)
find_library(c10_library c10 REQUIRED)
find_library(glog_library glog REQUIRED)
find_library(openblas_library openblas REQUIRED)
file(REAL_PATH ${torch_library} torch_file) # conda links to it from elsewhere
cmake_path(GET torch_file PARENT_PATH torch_folder)
find_path(torch_headers ATen/ATen.h HINTS ${torch_folder}/../include REQUIRED)
# Only its own headers are taken from there: a PyTorch brings another fmt too. The folder is named after
# their place, so that neither Ninja nor ccache keeps what was compiled with another's.
string(MAKE_C_IDENTIFIER ${torch_headers} place)
set(own_headers ${CMAKE_CURRENT_BINARY_DIR}/headers${place})
file(MAKE_DIRECTORY ${own_headers})
foreach(folder ATen c10 torch)
  file(CREATE_LINK ${torch_headers}/${folder} ${own_headers}/${folder} SYMBOLIC)
endforeach()

tarrean_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(training STATIC ${sources})
target_include_directories(training SYSTEM PUBLIC ${own_headers} ${own_headers}/torch/csrc/api/include)
target_link_libraries(training PUBLIC model
  ${torch_file} ${c10_library} ${glog_library} ${openblas_library})
# A PyTorch may need a newer C++ library than the linker sees, and brings it.
target_link_options(training PUBLIC LINKER:--allow-shlib-undefined)
# CLI11 then compiles faster.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(tarrean-train main.cpp)
# Commands add themselves, so nothing else refers to their files.
target_link_libraries(tarrean-train PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,training>")

# Their loops are vectorised only if nothing can trap or set errno.
file(GLOB fused fused/*.cpp)
set_source_files_properties(${fused} PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fopenmp-simd;-fno-math-errno;-fno-trapping-math")
