# Writes OUTPUT, a list of C++ initialisers that holds the path and text of each .ts file under ROOT.
file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/*.ts")
file(WRITE "${OUTPUT}" "")
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" text)
  string(LENGTH "${text}" length)
  file(APPEND "${OUTPUT}" "{\"${path}\", {R\"module(${text})module\", ${length}}},\n")
endforeach()
