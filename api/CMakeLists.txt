find_package(Threads REQUIRED)
taper_library(api)
target_link_libraries(taper_api PRIVATE taper_jit taper_snapshot Threads::Threads)
target_include_directories(taper_api PUBLIC include)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "TAPER_VERSION=\"${PROJECT_VERSION}\"")

# libtaper, which is what other programs link.
add_library(taper_shared SHARED $<TARGET_OBJECTS:taper_api>)
add_library(Taper::Taper ALIAS taper_shared)
target_link_libraries(taper_shared PRIVATE taper_jit taper_snapshot re2 Threads::Threads)
target_include_directories(taper_shared PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(taper_shared PUBLIC cxx_std_20)
# Its threads and thread-local objects outlive a dlclose, so it is never unloaded. It binds at once, so that a
# thread pool that is loaded later cannot supply half of the functions.
target_link_options(taper_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
  LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:-z,now LINKER:--as-needed)
set_target_properties(taper_shared PROPERTIES OUTPUT_NAME taper EXPORT_NAME Taper LINKER_LANGUAGE CXX
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
