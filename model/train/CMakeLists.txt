find_library(torch_library torch_cpu REQUIRED)
find_library(c10_library c10 REQUIRED)
find_library(glog_library glog REQUIRED)
find_library(openblas_library openblas REQUIRED)

tarrean_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(training STATIC ${sources})
target_link_libraries(training PUBLIC model
  ${torch_library} ${c10_library} ${glog_library} ${openblas_library})
# CLI11 then compiles faster.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(tarrean-train main.cpp)
# Commands add themselves, so nothing else refers to their files.
target_link_libraries(tarrean-train PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,training>")

# Their loops are vectorised only if nothing can trap or set errno.
file(GLOB fused fused/*.cpp)
set_source_files_properties(${fused} PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fopenmp-simd;-fno-math-errno;-fno-trapping-math")
