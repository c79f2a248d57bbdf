# Debian's oneDNN runs on libgomp, so Taper's own loops use that pool too.
taper_library(runtime utf8proc gomp ${CMAKE_DL_LIBS})
