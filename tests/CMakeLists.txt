add_library(test_main STATIC main.cpp)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Test code gains nothing from the optimiser, and builds in half the time without it.
target_compile_options(test_main PUBLIC -O0)
target_link_libraries(test_main PUBLIC platform)

# Makes the program test-<folder> from the calling folder's sources. It runs in the repository's root, and
# finds the built programs in $TARREAN_BUILD.
function(tarrean_suite)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  tarrean_sources(sources .)
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE test_main ${ARGN})
  add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TARREAN_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 300)
  if(TARREAN_SANITIZE)
    set_tests_properties(${name} PROPERTIES TIMEOUT 1500)
  endif()
  if(TARREAN_SANITIZE STREQUAL thread)
    target_compile_definitions(test-${name} PRIVATE TARREAN_THREAD_SANITIZER)
  endif()
endfunction()

# The fuzzers' entry points are compiled here too, so that they are linted and cannot fall behind.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_entry_points OBJECT ${fuzzers})
target_link_libraries(fuzz_entry_points PRIVATE test_main)

list(TRANSFORM TARREAN_SUITES APPEND /CMakeLists.txt OUTPUT_VARIABLE suites)
file(GLOB suites CONFIGURE_DEPENDS ${suites})
list(FILTER suites EXCLUDE REGEX "/fuzz/")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
