taper_library(jit taper_interpreter taper_fuser)
taper_use_llvm(taper_jit core transformutils)
