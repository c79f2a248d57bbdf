# The extension module. It is built with Taper, or by itself against an installed Taper.
cmake_minimum_required(VERSION 3.25)
if(NOT TARGET Taper::Taper)
  project(TaperPython LANGUAGES CXX)
  find_package(Taper REQUIRED)
  # The wheel carries that installation whole.
  get_filename_component(prefix "${Taper_DIR}/../../.." ABSOLUTE)
  install(DIRECTORY "${prefix}/" DESTINATION taper USE_SOURCE_PERMISSIONS PATTERN "libtaper.so" EXCLUDE)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS native/conversion.cpp native/dlpack.cpp native/module.cpp)
target_link_libraries(_native PRIVATE Taper::Taper)
# With the old kind of path, a Python that has a C++ library of its own, as conda's has, keeps that one.
target_link_options(_native PRIVATE LINKER:--disable-new-dtags)
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
install(TARGETS _native DESTINATION taper)
install(FILES _taper_command.py DESTINATION .)

# In the build tree, build/python is a place to import the package from.
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/taper")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/taper")
file(GLOB parts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS taper/*.py taper/_capture)
foreach(part IN LISTS parts)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${part}" "${CMAKE_CURRENT_BINARY_DIR}/${part}" SYMBOLIC)
endforeach()
