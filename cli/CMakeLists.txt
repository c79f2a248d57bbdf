find_package(CLI11 REQUIRED)
add_executable(taper main.cpp history.cpp input.cpp process.cpp repl.cpp)
target_include_directories(taper PRIVATE "${PROJECT_SOURCE_DIR}")
# RE2 is linked statically, so that a program with no patterns does not pay to load it.
find_library(TAPER_RE2 NAMES libre2.a re2 REQUIRED)
target_link_libraries(taper PRIVATE taper_api taper_stdlib ${TAPER_RE2} CLI11::CLI11 edit)

if(TAPER_SANITIZE)
  target_sources(taper PRIVATE sanitizers.cpp)
else()
  # At a fixed address, LLVM's tables need no relocating at each start.
  target_link_options(taper PRIVATE -no-pie)
  # The C and C++ libraries come first, so that mimalloc replaces only what allocator.cpp does.
  target_sources(taper PRIVATE allocator.cpp)
  target_link_libraries(taper PRIVATE stdc++ c mimalloc)
endif()
