find_package(fmt REQUIRED)

# The standard headers take longer to parse than most of Taper's files, so they are compiled once.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/precompiled.cpp" CONTENT "")
add_library(taper_precompiled OBJECT "${PROJECT_BINARY_DIR}/precompiled.cpp")
target_link_libraries(taper_precompiled PRIVATE fmt::fmt)
target_precompile_headers(taper_precompiled PRIVATE
  <algorithm> <array> <cmath> <deque> <functional> <map> <memory> <optional> <set> <span> <string> <string_view>
  <unordered_map> <unordered_set> <variant> <vector> <fmt/core.h>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(taper_precompiled PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endif()

# taper_library(NAME DEPENDENCY...) makes taper_NAME from every .cpp file below the current folder.
function(taper_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(taper_${name} STATIC "${PROJECT_BINARY_DIR}/precompiled.cpp" ${sources})
  target_include_directories(taper_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(taper_${name} PUBLIC fmt::fmt ${ARGN})
  target_precompile_headers(taper_${name} REUSE_FROM taper_precompiled)
endfunction()

# taper_embed(TARGET OUTPUT ROOT PATTERN...) makes the file OUTPUT for the target to include; see Embed.cmake.
function(taper_embed target output root)
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(OUTPUT ${output} DEPENDS "${script}" ${files} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DPATTERNS=${ARGN}" -DOUTPUT=${output} -P "${script}")
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}")
endfunction()
