# Linked statically, so that a program with no patterns does not pay to load it.
find_library(TAPER_RE2 NAMES libre2.a re2 REQUIRED)
taper_library(stdlib taper_ir taper_archive ${TAPER_RE2})

file(GLOB_RECURSE modules CONFIGURE_DEPENDS modules/*.ts)
add_custom_command(OUTPUT modules.inc DEPENDS embed.cmake ${modules}
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}/modules" -DOUTPUT=modules.inc
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
target_sources(taper_stdlib PRIVATE modules.inc)
target_include_directories(taper_stdlib PRIVATE "${PROJECT_BINARY_DIR}")
