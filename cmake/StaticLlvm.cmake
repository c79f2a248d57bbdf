# LLVM is linked statically and for the native target only: the shared library is several times slower to start.
find_program(TAPER_LLVM_CONFIG NAMES llvm-config-19 llvm-config)
if(NOT TAPER_LLVM_CONFIG)
  message(FATAL_ERROR "Taper needs LLVM 19. On Debian 12, './dev prepare' installs all that building needs.")
endif()
function(ask_llvm variable)
  execute_process(COMMAND "${TAPER_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(answer UNIX_COMMAND "${answer}")
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm(llvm_version --version)
if(NOT llvm_version MATCHES "^19\\.")
  message(FATAL_ERROR "Taper needs LLVM 19, but ${TAPER_LLVM_CONFIG} is ${llvm_version}. Set TAPER_LLVM_CONFIG.")
endif()
ask_llvm(llvm_headers --includedir)

# taper_use_llvm(TARGET COMPONENT...) keeps LLVM's headers private to the target.
function(taper_use_llvm target)
  ask_llvm(libraries --link-static --libfiles ${ARGN})
  target_link_libraries(${target} PRIVATE ${libraries} z zstd)
  target_include_directories(${target} SYSTEM PRIVATE "${llvm_headers}")
endfunction()
