# The stand-in is one library under the four names that Taper opens. It is never installed.
find_program(TAPER_CLANG NAMES clang++-19 clang++)
find_library(TAPER_REAL_NVRTC NAMES nvrtc libnvrtc.so.13 HINTS "${TAPER_FOLDER_OF_nvrtc}/.." PATH_SUFFIXES lib64 lib)
if(NOT TAPER_CUDA_INCLUDES OR NOT TAPER_CLANG OR NOT TAPER_REAL_NVRTC OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  message(NOTICE "The CUDA tests are left out: they need the toolkit, clang and x86-64.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS standin/*.cpp)
add_library(cuda-standin SHARED ${sources})
list(TRANSFORM TAPER_CUDA_INCLUDES PREPEND "-idirafter" OUTPUT_VARIABLE folders)
# A sanitizer could not follow its threads from stack to stack.
target_compile_options(cuda-standin PRIVATE ${folders} -O3 -fno-sanitize=all)
target_compile_definitions(cuda-standin PRIVATE STANDIN_CLANG="${TAPER_CLANG}" STANDIN_REAL_NVRTC="${TAPER_REAL_NVRTC}"
  STANDIN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/standin")
set_target_properties(cuda-standin PROPERTIES CXX_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cuda-standin PRIVATE ${CMAKE_DL_LIBS})
foreach(name libcuda.so.1 libnvrtc.so.13 libcublas.so.13 libcudnn.so.9)
  file(CREATE_LINK libcuda-standin.so "${CMAKE_CURRENT_BINARY_DIR}/${name}" SYMBOLIC)
endforeach()

# Runs Taper on the stand-in. Other programs, such as PyTorch, must not take it for a driver.
file(GENERATE OUTPUT taper CONTENT
  "#!/bin/sh\nLD_LIBRARY_PATH='${CMAKE_CURRENT_BINARY_DIR}' exec '$<TARGET_FILE:taper>' \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_executable(standin_test standin_test.cpp)
target_link_libraries(standin_test PRIVATE taper_runtime GTest::gtest_main)
add_test(NAME cuda.standin COMMAND standin_test)
set_tests_properties(cuda.standin PROPERTIES ENVIRONMENT
  "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR};TAPER_CUDA_CACHING=0;TAPER_CACHE_MB=0")
add_test(NAME cuda.device COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_device.py")
set_tests_properties(cuda.device PROPERTIES ENVIRONMENT
  "TAPER=${CMAKE_CURRENT_BINARY_DIR}/taper;TAPER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernels")
