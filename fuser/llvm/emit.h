// Prints the loop IR as LLVM IR. The schedule has done the optimising, so this goes straight to code generation.
#pragma once

#include "fuser/llvm/engine.h"
#include "fuser/loops.h"

namespace taper::fuser {

// Adds one function per nest, named `prefix` and then its number. Code holds no addresses, so another process can
// use it.
Imports emit(const Kernel& kernel, LLVMModuleRef module, const std::string& prefix);

}  // namespace taper::fuser
