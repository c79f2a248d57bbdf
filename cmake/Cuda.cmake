# The CUDA back end needs only the toolkit's headers, since its libraries are opened at run time.
option(TAPER_CUDA "Build the CUDA back end if the toolkit's headers are found" ON)

set(TAPER_CUDA_INCLUDES "")
set(missing "")
foreach(header cuda nvrtc cublas_v2 cudnn)
  find_path(TAPER_FOLDER_OF_${header} ${header}.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
    PATH_SUFFIXES include targets/x86_64-linux/include)
  if(TAPER_FOLDER_OF_${header})
    list(APPEND TAPER_CUDA_INCLUDES "${TAPER_FOLDER_OF_${header}}")
  else()
    list(APPEND missing ${header}.h)
  endif()
endforeach()

if(missing OR NOT TAPER_CUDA)
  list(JOIN missing ", " missing)
  if(TAPER_CUDA)
    message(NOTICE "Taper builds for the CPU alone: ${missing} not found. CUDA_HOME names the toolkit's folder.")
  else()
    message(NOTICE "Taper builds for the CPU alone: TAPER_CUDA is off.")
  endif()
  set(TAPER_CUDA_INCLUDES "")
endif()
