find_package(CLI11 REQUIRED)
add_executable(taper main.cpp input.cpp process.cpp repl.cpp)
target_include_directories(taper PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(taper PRIVATE taper_api CLI11::CLI11 edit)

if(NOT TAPER_SANITIZE)
  # At a fixed address, LLVM's tables need no relocating at each start.
  target_link_options(taper PRIVATE -no-pie)
  # The C and C++ libraries come first, so that mimalloc replaces only what allocator.cpp does.
  target_sources(taper PRIVATE allocator.cpp)
  target_link_libraries(taper PRIVATE stdc++ c mimalloc)
endif()
