taper_library(runtime)
