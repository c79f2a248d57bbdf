# LLVM is linked statically and for the native target only: the shared library would triple the time to start.
find_program(TAPER_LLVM_CONFIG NAMES llvm-config-19 llvm-config REQUIRED)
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
ask_llvm(llvm_libraries --link-static --libfiles orcjit nativecodegen)

taper_library(fuser taper_ir)
target_link_libraries(taper_fuser PRIVATE ${llvm_libraries} z zstd)
target_include_directories(taper_fuser SYSTEM PRIVATE "${llvm_headers}")
