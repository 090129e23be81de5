# One library for each folder. docs/architecture.md says which may use which, and scripts/check-includes holds them to it.
find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(CLI11 REQUIRED)

add_subdirectory(synth)

tarrean_library(core core)
target_link_libraries(core PUBLIC detect mapping composer synth Boost::headers)

add_subdirectory(library)

pkg_check_modules(output_libraries REQUIRED IMPORTED_TARGET libpulse sndfile libebur128)
pkg_check_modules(fluidsynth REQUIRED fluidsynth>=2.2) # for its headers; it is loaded on first use
tarrean_library(outputs outputs)
target_include_directories(outputs SYSTEM PRIVATE ${fluidsynth_INCLUDE_DIRS})
target_link_libraries(outputs PUBLIC core model sensors PRIVATE PkgConfig::output_libraries)
tarrean_optional(outputs JACK "outputs/midi/without_jack.cpp;outputs/sound/without_jack.cpp"
  outputs/jack_watch.cpp outputs/midi/jack_endpoint.cpp outputs/sound/jack_device.cpp)
tarrean_optional(outputs ALSA "outputs/midi/without_alsa.cpp;outputs/sound/without_alsa.cpp"
  outputs/midi/alsa_endpoint.cpp outputs/sound/alsa_device.cpp)

tarrean_library(control control)
target_link_libraries(control PUBLIC outputs PRIVATE Boost::json)
tarrean_optional(control MQTT control/mqtt/without_mqtt.cpp control/mqtt/broker_link.cpp)
if(TARREAN_LINK)
  set_source_files_properties(control/link/link_session.cpp
    PROPERTIES COMPILE_DEFINITIONS "TARREAN_LINK;LINK_PLATFORM_LINUX=1")
endif()

find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)
tarrean_library(web web)
foreach(folder page join_page phone visit_page)
  file(GLOB files CONFIGURE_DEPENDS web/${folder}/*.html web/${folder}/*.css web/${folder}/*.js web/${folder}/*.svg)
  tarrean_embed(web ${folder}_files ${files})
endforeach()
target_link_libraries(web PUBLIC outputs PRIVATE OpenSSL::SSL Boost::json PkgConfig::qrencode)

pkg_check_modules(daemon_libraries REQUIRED IMPORTED_TARGET sndfile)
tarrean_library(daemon daemon)
target_link_libraries(daemon PUBLIC control web PRIVATE PkgConfig::daemon_libraries)
tarrean_optional(daemon SYSTEMD daemon/without_systemd.cpp daemon/service_manager.cpp)

tarrean_library(commands cli/commands)
target_link_libraries(commands PUBLIC daemon)

tarrean_sources(sources cli)
list(FILTER sources EXCLUDE REGEX "/cli/commands/")
add_executable(tarrean ${sources})
target_compile_definitions(tarrean PRIVATE TARREAN_VERSION="${PROJECT_VERSION}")
target_link_libraries(tarrean PRIVATE commands CLI11::CLI11)

# These spend their time in the kernel, and their libraries' templates build far sooner at -O1. No lower: the linker
# keeps these units' copies of the standard library's templates.
tarrean_build_quickly(tarrean commands daemon web control)
if(TARREAN_SANITIZE)
  tarrean_build_quickly(outputs)
endif()
