// Runs a target on files, in a build that has no libFuzzer: fuzz-parsers --target=NAME FILE...
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "test/fuzz/parsers/target.h"

int main(int argc, char** argv) {
  const taper::fuzz::Target target = taper::fuzz::targetFor(argc > 1 ? argv[1] : "");
  for (const char* path : std::span(argv, argc).subspan(2)) {
    std::cerr << "Running: " << path << '\n';
    const std::ifstream file(path, std::ios::binary);
    if (!file) taper::fuzz::fail("cannot read it");
    std::ostringstream bytes;
    bytes << file.rdbuf();
    taper::fuzz::run(target, bytes.str());
  }
}
