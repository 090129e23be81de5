# `firmware` builds the sketch for the Uno, with its own Makefile and compiler.
set(sketch ${CMAKE_CURRENT_SOURCE_DIR}/body_sensors)
set(program ${CMAKE_CURRENT_BINARY_DIR}/body_sensors.elf)
file(GLOB sources CONFIGURE_DEPENDS ${sketch}/*.ino ${sketch}/*.h ${sketch}/*.cpp)
add_custom_command(OUTPUT ${program} DEPENDS ${sources} ${sketch}/Makefile
  COMMAND make --silent -C ${sketch} OBJDIR=${CMAKE_CURRENT_BINARY_DIR}
  COMMENT "Building the sketch for the Uno")
add_custom_target(firmware DEPENDS ${program})
