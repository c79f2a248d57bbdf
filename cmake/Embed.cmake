# Writes OUTPUT, a list of C++ initialisers that holds the path and text of each file under ROOT that PATTERNS match.
list(TRANSFORM PATTERNS PREPEND "${ROOT}/")
file(GLOB_RECURSE paths RELATIVE "${ROOT}" ${PATTERNS})
file(WRITE "${OUTPUT}" "")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" text)
  string(LENGTH "${text}" length)
  file(APPEND "${OUTPUT}" "{\"${path}\", {R\"module(${text})module\", ${length}}},\n")
endforeach()
