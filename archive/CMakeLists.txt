# Linked statically, as LLVM's copy is.
find_library(TAPER_ZLIB NAMES libz.a z REQUIRED)
taper_library(archive taper_lang taper_runtime ${TAPER_ZLIB})
