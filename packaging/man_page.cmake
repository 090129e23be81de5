# Read when installing, since only then are the program built and the prefix known.
function(tarrean_install_man_page name folder)
  get_filename_component(prefix ${CMAKE_INSTALL_PREFIX} ABSOLUTE)
  # CPack installs under a folder of its own.
  string(REGEX REPLACE "^.*/_CPack_Packages/.*/usr$" /usr prefix ${prefix})
  string(TIMESTAMP date %Y-%m-%d UTC)
  set(COMMANDS @COMMANDS@)
  set(page ${folder}/${name}.1)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.1.in ${page}.in @ONLY)
  execute_process(COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/man-page ${page}.in ${ARGN} COMMAND gzip -9n
    OUTPUT_FILE ${page}.gz COMMAND_ERROR_IS_FATAL ANY)
  file(INSTALL ${page}.gz DESTINATION ${CMAKE_INSTALL_PREFIX}/share/man/man1)
  # Run as root, it would otherwise leave files in the build that their owner cannot replace.
  file(REMOVE ${page}.in ${page}.gz)
  set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} PARENT_SCOPE)
endfunction()
