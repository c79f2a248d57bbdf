taper_library(stdlib taper_ir taper_archive)
