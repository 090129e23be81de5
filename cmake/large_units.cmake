# A first build spends most of its time on what every unit repeats: parsing the libraries' headers, and making the same
# templates. So without the tests, the player's libraries are compiled as four large units, in half the time. The
# libraries keep their names, and each links `large_units`, which then holds their code.

# The compiler takes 2.5 GB for the largest, and less for those beside it.
cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
set(container_bytes max)
if(EXISTS /sys/fs/cgroup/memory.max)
  file(STRINGS /sys/fs/cgroup/memory.max container_bytes)
endif()
set(has_memory OFF)
if(megabytes GREATER 5700 AND NOT container_bytes LESS 6000000000)
  set(has_memory ON)
endif()
include(CMakeDependentOption)
cmake_dependent_option(TARREAN_LARGE_UNITS "Compile the player as a few large units" ${has_memory}
  "CMAKE_UNITY_BUILD;NOT TARREAN_TESTS;NOT TARREAN_FUZZ;NOT TARREAN_LIBRARY;NOT EMSCRIPTEN" OFF)
if(NOT TARREAN_LARGE_UNITS)
  return()
endif()

set(libraries base platform detect sensors mapping composer model synth core outputs control web daemon commands)
add_library(large_units STATIC)
set_target_properties(large_units PROPERTIES UNITY_BUILD OFF INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
foreach(library IN LISTS libraries)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${library} INTERFACE large_units)
  target_link_libraries(large_units PRIVATE ${library})
  target_include_directories(large_units SYSTEM PRIVATE
    "$<FILTER:$<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>,EXCLUDE,^${PROJECT_SOURCE_DIR}$>")
  target_compile_definitions(large_units PRIVATE $<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>)
  target_compile_options(large_units PRIVATE "$<FILTER:$<TARGET_PROPERTY:${library},COMPILE_OPTIONS>,INCLUDE,^-D>")
endforeach()

# Moves the sources of the libraries and folders in `parts`, but for those that an earlier unit has, into one unit with
# the options that follow. A source that must stand alone stays in its library.
function(tarrean_large_unit name parts)
  set(includes "")
  foreach(library IN LISTS libraries)
    get_target_property(sources ${library} SOURCES)
    foreach(source IN LISTS sources)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
      set(stays "")
      foreach(property HEADER_FILE_ONLY SKIP_UNITY_BUILD_INCLUSION COMPILE_DEFINITIONS)
        get_property(value SOURCE ${source} TARGET_DIRECTORY ${library} PROPERTY ${property})
        string(APPEND stays "${value}")
      endforeach()
      if((library MATCHES "^(${parts})$" OR path MATCHES "^(${parts})/[^/]*$") AND NOT stays)
        string(APPEND includes "#include \"${path}\"\n")
        set_property(SOURCE ${source} TARGET_DIRECTORY ${library} PROPERTY HEADER_FILE_ONLY ON)
      endif()
    endforeach()
  endforeach()
  set(unit ${PROJECT_BINARY_DIR}/units/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}" @ONLY)
  target_sources(large_units PRIVATE ${unit})
  set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

# The tests' build has the warnings, and looking for them takes a tenth of the time.
foreach(target large_units tarrean)
  target_compile_options(${target} PRIVATE -w -Wno-all -Wno-extra)
endforeach()
target_compile_options(tarrean PRIVATE -Og)

# Ninja starts them in this order, the longest first. The host waits for the kernel and the last two read files, so only
# the core, which works for every note and sample, is optimised in full.
tarrean_large_unit(host "outputs|control|web|daemon|commands|sensors/live|runtime/core/tables" -Og)
tarrean_large_unit(core "base|detect|mapping|composer|synth|core" -fno-math-errno)
tarrean_large_unit(scores "platform|model" -O1)
tarrean_large_unit(sensors sensors -O1)
