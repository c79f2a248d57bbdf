taper_library(archive taper_runtime)
