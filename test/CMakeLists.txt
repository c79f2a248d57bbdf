find_package(GTest REQUIRED)

# One GoogleTest program per source folder, from test/unit/FOLDER.
foreach(folder lang runtime ir frontend interpreter fuser jit archive stdlib api)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  if(sources)
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE taper_${folder} GTest::gtest_main)
    target_compile_options(${folder}_test PRIVATE -O0)
    add_test(NAME unit.${folder} COMMAND ${folder}_test)
  endif()
endforeach()
