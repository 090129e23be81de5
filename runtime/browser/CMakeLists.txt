# The browser app. This is a project of its own, as its compiler is Emscripten: scripts/build --web configures it.
cmake_minimum_required(VERSION 3.25)
project(tarrean-browser LANGUAGES CXX)
file(REAL_PATH ${PROJECT_SOURCE_DIR}/../.. root)
include(${root}/cmake/folders.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# The core's libraries are all used as headers. Only theirs are linked here: the system's C library must stay unseen.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(header boost/json.hpp fmt/core.h hwy/highway.h toml++/toml.h kissfft/kissfft.hh zlib.h zconf.h)
  string(REGEX REPLACE "/.*" "" name ${header})
  find_path(folder_of_${name} ${header} REQUIRED NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH
    PATHS ${root}/build-boost/usr/include ENV CPATH /usr/local/include /usr/include /opt/homebrew/include)
  file(CREATE_LINK ${folder_of_${name}}/${name} ${headers}/${name} SYMBOLIC)
endforeach()

# As `tarrean_embed`, whose assembler directives WebAssembly lacks. For small files only.
function(embed_text function)
  set(rows "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND rows "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  string(APPEND embedded "std::span<const EmbeddedFile> ${function}() {
static constexpr EmbeddedFile files[]{\n${rows}};\nreturn files;\n}\n")
  set(embedded "${embedded}" PARENT_SCOPE)
endfunction()
file(GLOB instruments CONFIGURE_DEPENDS ${root}/runtime/synth/instruments/*.toml)
file(GLOB profiles CONFIGURE_DEPENDS ${root}/configs/profiles/*.toml)
embed_text(instrument_files ${instruments})
embed_text(ensemble_files ${root}/runtime/synth/ensembles.toml)
embed_text(general_midi_files ${root}/runtime/synth/general-midi.toml)
embed_text(shipped_profile_files ${profiles})
file(CONFIGURE OUTPUT embedded.cpp @ONLY CONTENT "#include \"base/embedded_file.h\"\nnamespace tarrean {\n@embedded@}\n")

set(folders base sensors/detect mapping runtime/synth runtime/core)
foreach(folder words passage weights engine recurrent melody chords pulse compose)
  list(APPEND folders model/${folder})
endforeach()
list(TRANSFORM folders PREPEND ${root}/)
tarrean_sources(core ${folders})
list(FILTER core EXCLUDE REGEX "/base/platform/")
set_source_files_properties(${root}/model/engine/kernels.cpp ${root}/runtime/synth/voice/kernels.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # they include themselves

# What the daemon's own hosts lend. None of it opens a file, a socket or a thread.
function(borrow group)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/\\0.cpp")
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
  set(borrowed ${borrowed} ${ARGN} PARENT_SCOPE)
endfunction()
borrow(frames runtime/web/activity runtime/web/health runtime/web/messages runtime/web/recent_music
  runtime/web/requests runtime/web/setup runtime/web/snapshot)
borrow(outputs runtime/outputs/routed_output runtime/outputs/routing runtime/library/hosted_sound)
borrow(readers sensors/profile/arrival_clock sensors/profile/channel sensors/profile/channel_reader
  sensors/profile/membership sensors/profile/named_fields sensors/profile/profile sensors/live/select_channels
  sensors/live/source_table base/platform/libraries)
borrow(wire sensors/wire/bluetooth/heart_rate_measurement sensors/wire/column_name sensors/wire/safe_text
  sensors/wire/text_line)

add_library(compiled OBJECT ${core} ${borrowed} ${PROJECT_BINARY_DIR}/embedded.cpp libraries.cpp)
target_include_directories(compiled PUBLIC ${root})
target_include_directories(compiled SYSTEM PUBLIC ${headers} ${headers}/kissfft)
target_compile_options(compiled PUBLIC -O2 -msimd128 -fwasm-exceptions -fno-math-errno)
# Clang 20 and later refuse how fmt 9 checks formats while compiling. The native build checks them.
target_compile_definitions(compiled PUBLIC FMT_HEADER_ONLY FMT_CONSTEVAL= HWY_COMPILE_ONLY_STATIC
  TARREAN_BLUETOOTH=1 TARREAN_MQTT=0 TARREAN_SYSTEMD=0 TARREAN_JACK=0 TARREAN_ALSA=0)
# No JavaScript is generated: app/core.js is all the glue. Linking at -O2 would need a Binaryen of the same age.
target_link_options(compiled PUBLIC -O1 -fwasm-exceptions --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
  -sSTACK_SIZE=1MB -sINITIAL_HEAP=4MB)

tarrean_sources(host host)
add_executable(core ${host})
# For tools/browser. It is no part of the app.
add_executable(decode_step EXCLUDE_FROM_ALL ${root}/tools/browser/decode_step.cpp)
foreach(module core decode_step)
  target_link_libraries(${module} PRIVATE compiled)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
endforeach()
set_target_properties(compiled core decode_step PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# A plain host compresses no such files, so these are stored compressed.
file(GLOB weights CONFIGURE_DEPENDS ${root}/model/styles/*.safetensors)
foreach(file ${PROJECT_BINARY_DIR}/core.wasm ${weights})
  cmake_path(GET file FILENAME name)
  add_custom_command(OUTPUT ${name}.packed COMMAND gzip -9 -n < ${file} > ${name}.packed DEPENDS ${file})
  list(APPEND packed ${PROJECT_BINARY_DIR}/${name}.packed)
endforeach()
add_custom_target(site ALL ${CMAKE_COMMAND} -Droot=${root} "-Dpacked=${packed}" -Dsite=${PROJECT_BINARY_DIR}/site
  -P ${PROJECT_SOURCE_DIR}/site.cmake DEPENDS core ${packed} VERBATIM)
