# It measures the machine that it is built on, so only `./dev roofline` builds it.
add_executable(machine-limits EXCLUDE_FROM_ALL machine_limits.cpp)
target_compile_options(machine-limits PRIVATE -march=native -ffp-contract=fast)
set_target_properties(machine-limits PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
