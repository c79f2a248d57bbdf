# Debian's oneDNN runs on libgomp, so Taper's own loops use that pool too.
find_package(Threads REQUIRED)
taper_library(runtime utf8proc gomp Threads::Threads ${CMAKE_DL_LIBS})
taper_embed(taper_runtime kernels.inc "${PROJECT_SOURCE_DIR}" runtime/cuda/kernels/* runtime/special_formulas.h)

# Only the files in cuda/vendor see the toolkit's headers.
if(TAPER_CUDA_INCLUDES)
  file(GLOB vendor cuda/vendor/*.cpp)
  list(TRANSFORM TAPER_CUDA_INCLUDES PREPEND "-idirafter" OUTPUT_VARIABLE folders)
  set_source_files_properties(${vendor} PROPERTIES COMPILE_OPTIONS "${folders};-DTAPER_HAS_CUDA")
endif()
