# It measures the machine that it is built on, so only `./dev roofline` builds it.
add_executable(machine-limits EXCLUDE_FROM_ALL machine_limits.cpp)
target_compile_options(machine-limits PRIVATE -march=native -ffp-contract=fast)

add_executable(call-cost EXCLUDE_FROM_ALL call_cost.cpp)
target_link_libraries(call-cost PRIVATE Taper::Taper)
