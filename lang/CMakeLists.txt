taper_library(lang utf8proc)
taper_use_llvm(taper_lang support)
