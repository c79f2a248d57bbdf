find_package(Threads REQUIRED)
taper_library(fuser taper_ir Threads::Threads)
taper_use_llvm(taper_fuser orcjit nativecodegen)
