// What the back end knows of the processor. With runtime/cpu/isa.h, this is all that a port has to change.
#pragma once

#include <string>

namespace taper::fuser {

struct Host {
  static const Host& get();

  // SLEEF's version of a C library function, on one vector register. Null if there is none.
  const void* vectorFunction(std::string_view name, bool isDouble) const;

  std::string cpu;
  std::string features;
  int lanes = 4;
  bool convertsHalves = true;
  bool hasAvx512 = false;
};

}  // namespace taper::fuser
