taper_library(fuser taper_ir)
