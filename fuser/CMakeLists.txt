taper_library(fuser taper_ir)
taper_use_llvm(taper_fuser orcjit nativecodegen passes)
