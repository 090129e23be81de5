find_package(Boost 1.81 REQUIRED COMPONENTS context json)
find_package(pugixml REQUIRED)
pkg_check_modules(composer_libraries REQUIRED IMPORTED_TARGET libhwy zlib)
pkg_check_modules(model_libraries REQUIRED IMPORTED_TARGET libzip zlib)

# What the core needs: composing, with weights handed in as bytes.
tarrean_sources(sources words passage weights engine recurrent melody chords pulse compose)
add_library(composer STATIC ${sources})
file(GLOB styles CONFIGURE_DEPENDS styles/*.safetensors)
tarrean_embed(composer shipped_model_files ${styles})
target_link_libraries(composer PUBLIC base PRIVATE Boost::json PkgConfig::composer_libraries)

# Reading, judging and learning music.
tarrean_sources(sources score corpus measure quality host)
add_library(model STATIC ${sources})
target_link_libraries(model PUBLIC composer platform PRIVATE Boost::context Boost::json pugixml::pugixml PkgConfig::model_libraries)

set_source_files_properties(engine/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # it includes itself
if(TARREAN_SANITIZE MATCHES address)
  # Each instruction set takes a minute to instrument, so only this processor's best is built.
  set_source_files_properties(engine/kernels.cpp PROPERTIES COMPILE_OPTIONS "-march=native;-DHWY_COMPILE_ONLY_STATIC")
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Every such processor has NEON, but Highway 1.0 chooses it only where there is AES too, which a Raspberry Pi 4
  # lacks. These turn the choosing off.
  target_compile_definitions(composer PUBLIC HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()

if(TARREAN_CUDA)
  find_package(CUDAToolkit 12 QUIET) # an older one, such as Debian's, must not stop the player's build
endif()
if(CUDAToolkit_FOUND)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  add_subdirectory(cuda)
endif()
if(TARREAN_TRAINER)
  add_subdirectory(train)
endif()
