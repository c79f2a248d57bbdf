taper_library(lang utf8proc)
