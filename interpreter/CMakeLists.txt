taper_library(interpreter taper_ir)
