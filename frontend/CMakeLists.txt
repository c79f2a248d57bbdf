taper_library(frontend taper_ir)
