# It needs RE2, which the command and the shared library link in different ways.
taper_library(stdlib taper_interpreter taper_archive)
taper_embed(taper_stdlib modules.inc "${CMAKE_CURRENT_SOURCE_DIR}/modules" *.ts)
