taper_library(ir taper_lang taper_runtime)
