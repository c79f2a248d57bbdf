cmake_minimum_required(VERSION 3.25)

# pip would choose the compiler that built Python.
if(SKBUILD AND NOT CMAKE_CXX_COMPILER)
  find_program(TAPER_CLANG clang++-19)
  if(TAPER_CLANG)
    set(CMAKE_C_COMPILER clang-19)
    set(CMAKE_CXX_COMPILER clang++-19)
  endif()
endif()

project(Taper VERSION 0.1.0 DESCRIPTION "Typed Python with tensors, compiled" LANGUAGES C CXX)

option(TAPER_BUILD_TESTS "Build the tests and the benchmarks" ON)
option(TAPER_PYTHON "Build the Python package" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Targets)
include(StaticLlvm)
include(Cuda)

# Each folder is one target and uses only those before it.
foreach(folder lang runtime ir frontend interpreter fuser jit archive stdlib snapshot api cli)
  add_subdirectory(${folder})
endforeach()

include(Install)

if(TAPER_PYTHON)
  add_subdirectory(python)
endif()

if(TAPER_BUILD_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples/service)
  enable_testing()
  add_subdirectory(test)
endif()
