taper_library(lang)
