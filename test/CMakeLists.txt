find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
ask_llvm(llvm_prefix --prefix)
find_program(TAPER_LIT NAMES lit.py lit HINTS "${llvm_prefix}/build/utils/lit" DOC "LLVM's test runner")

# One GoogleTest program per source folder, from test/unit/FOLDER.
file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" CONFIGURE_DEPENDS unit/*)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS "unit/${folder}/*.cpp")
  add_executable(${folder}_test ${sources})
  # The public interface is tested as other programs see it.
  target_link_libraries(${folder}_test PRIVATE $<IF:$<STREQUAL:${folder},api>,Taper::Taper,taper_${folder}>
    GTest::gtest_main)
  target_compile_options(${folder}_test PRIVATE -O0)
  add_test(NAME unit.${folder} COMMAND ${folder}_test)
  set_tests_properties(unit.${folder} PROPERTIES TIMEOUT 600)
endforeach()

# A missing lit makes this test fail, not the build.
add_test(NAME lit COMMAND Python3::Interpreter "${TAPER_LIT}" --succinct --verbose "${CMAKE_CURRENT_SOURCE_DIR}/lit"
  "-Dtools=$<TARGET_FILE_DIR:taper>:${llvm_prefix}/bin" "-Dscratch=${CMAKE_CURRENT_BINARY_DIR}/lit"
  "-Dnvrtc=$<BOOL:${TAPER_CUDA_INCLUDES}>")

add_test(NAME repl COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/repl/test_prompt.py")
add_test(NAME files COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/files/test_archives.py")
add_test(NAME bundles COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/files/test_bundles.py")
set_tests_properties(repl files bundles PROPERTIES ENVIRONMENT "TAPER=$<TARGET_FILE:taper>")

add_test(NAME exports COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/shipping/exports" $<TARGET_FILE:taper_shared>)
add_executable(parity-host shipping/parity_host.cpp)
target_link_libraries(parity-host PRIVATE Taper::Taper)

if(TAPER_PYTHON)
  add_test(NAME python COMMAND "${Python_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/python/test_package.py")
  set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()

# The sanitizers make the checker about ten times as slow.
file(GLOB examples "${PROJECT_SOURCE_DIR}/examples/*.ts")
foreach(mode off auto eager)
  add_test(NAME cases.${mode} COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/run-cases"
    "${CMAKE_CURRENT_SOURCE_DIR}/cases" ${examples} --taper $<TARGET_FILE:taper>
    "--flags=--jit=${mode} --verify" --timeout $<IF:$<BOOL:${TAPER_SANITIZE}>,600,60>)
endforeach()

# Each instruction set has a seed of its own.
set(seed 0)
foreach(isa host avx2 sse2)
  math(EXPR seed "${seed} + 1")
  add_test(NAME fuzz.${isa} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/fusion.py"
    --taper $<TARGET_FILE:taper> --seed ${seed} --programs 4)
  set_tests_properties(fuzz.${isa} PROPERTIES ENVIRONMENT "TAPER_MAX_ISA=${isa};OMP_WAIT_POLICY=passive")
endforeach()

add_test(NAME fuzz.tiers COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/tiers.py"
  --taper $<TARGET_FILE:taper> --programs 200)

add_test(NAME fuzz.scalars COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/tiers.py"
  --taper $<TARGET_FILE:taper> --scalars --programs 200)

add_test(NAME fuzz.gradients COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/tiers.py"
  --taper $<TARGET_FILE:taper> --gradients --programs 50)

add_subdirectory(fuzz/parsers)
add_test(NAME fuzz.parsers COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/parsers/run.py"
  --build "${PROJECT_BINARY_DIR}" --replay)

add_test(NAME soak COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/soak/run.py"
  --taper $<TARGET_FILE:taper> 4000)
add_test(NAME bench-results COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/bench/test_results.py")

add_test(NAME docs COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/docs/examples.py"
  --taper $<TARGET_FILE:taper>)
add_test(NAME operator-list COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/list-operators"
  --check $<TARGET_FILE:taper>)

file(GLOB models "${PROJECT_SOURCE_DIR}/examples/models/*.ts")
add_test(NAME models.download COMMAND "${PROJECT_SOURCE_DIR}/tools/fetch-model" ${models})
add_test(NAME models COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/tools/run-cases" ${models}
  --taper $<TARGET_FILE:taper> --jobs 1)
set_tests_properties(models.download PROPERTIES FIXTURES_SETUP weights)
set_tests_properties(models PROPERTIES FIXTURES_REQUIRED weights)

# The tests leave the user's own cache of kernels alone.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT "TAPER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/kernels")

add_subdirectory(cuda)
