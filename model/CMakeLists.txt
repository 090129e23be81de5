find_package(Boost 1.81 REQUIRED COMPONENTS context json)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(model_libraries REQUIRED IMPORTED_TARGET libhwy libzip zlib)

tarrean_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/model/[./]*train/")
add_library(model STATIC ${sources})
file(GLOB styles CONFIGURE_DEPENDS styles/*.safetensors)
tarrean_embed(model shipped_model_files ${styles})
target_link_libraries(model PUBLIC base
  PRIVATE Boost::context Boost::json pugixml::pugixml tomlplusplus::tomlplusplus PkgConfig::model_libraries)

set_source_files_properties(engine/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # it includes itself
# The short loops between the kernels are left to the vectoriser.
set_source_files_properties(engine/decoder.cpp engine/distribution.cpp engine/packed_matrix.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

if(TARREAN_TRAINER)
  add_subdirectory(train)
endif()
