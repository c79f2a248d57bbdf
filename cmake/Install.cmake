# Installs the command, the library, its headers and the files that find them. The result may be moved as a whole.
include(CMakePackageConfigHelpers)

set(root "")
if(SKBUILD)
  set(root taper/)
endif()

# The old kind of path also serves the libraries that those libraries need.
set_target_properties(taper PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/taper")
set_target_properties(taper_shared PROPERTIES INSTALL_RPATH "$ORIGIN/taper")
target_link_options(taper PRIVATE LINKER:--disable-new-dtags)
target_link_options(taper_shared PRIVATE LINKER:--disable-new-dtags)

install(TARGETS taper RUNTIME DESTINATION ${root}bin)
# A wheel has no links, and would hold the library twice.
install(TARGETS taper_shared EXPORT Taper LIBRARY DESTINATION ${root}lib NAMELINK_COMPONENT links
  INCLUDES DESTINATION ${root}include)
install(DIRECTORY api/include/ DESTINATION ${root}include)
install(FILES LICENSE DESTINATION ${root}share/taper)
install(DIRECTORY examples/service DESTINATION ${root}share/taper/examples)

install(EXPORT Taper NAMESPACE Taper:: FILE TaperConfig.cmake DESTINATION ${root}lib/cmake/Taper)
export(EXPORT Taper NAMESPACE Taper:: FILE TaperConfig.cmake)
write_basic_package_version_file(TaperConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/TaperConfigVersion.cmake" DESTINATION ${root}lib/cmake/Taper)
configure_file(cmake/taper.pc.in taper.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/taper.pc" DESTINATION ${root}lib/pkgconfig)

# The component "dependencies" is every library that a bare system lacks.
set(opened "")
foreach(name libopenblas.so.0 libsleef.so.3 libdnnl.so.2)
  find_library(TAPER_FILE_OF_${name} ${name})
  if(TAPER_FILE_OF_${name})
    list(APPEND opened "${TAPER_FILE_OF_${name}}")
  endif()
endforeach()
install(CODE "
  set(COMMAND_FILE \"$<TARGET_FILE:taper>\")
  set(LIBRARY_FILE \"$<TARGET_FILE:taper_shared>\")
  set(OPENED \"${opened}\")
  set(DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${root}\")
  include(\"${PROJECT_SOURCE_DIR}/cmake/CopyDependencies.cmake\")" COMPONENT dependencies EXCLUDE_FROM_ALL)
