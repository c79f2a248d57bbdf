cmake_minimum_required(VERSION 3.25)
project(Taper VERSION 0.1.0 DESCRIPTION "Typed Python with tensors, compiled" LANGUAGES C CXX)

option(TAPER_BUILD_TESTS "Build the tests" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Targets)
include(StaticLlvm)

# Each folder is one target and uses only those before it.
foreach(folder lang runtime ir frontend interpreter fuser jit archive stdlib api cli)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(bench)

if(TAPER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
