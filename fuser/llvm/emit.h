// Prints the loop IR as LLVM IR. The schedule has done the optimising, so this goes straight to code generation.
#pragma once

#include <llvm-c/Types.h>

#include "fuser/loops.h"

namespace taper::fuser {

// The things in this process that a module names. Code holds no addresses, so another process can use it.
using Imports = std::map<std::string, const void*>;

// Adds one function per nest, named `prefix` and then its number.
Imports emit(const Kernel& kernel, LLVMModuleRef module, const std::string& prefix);

}  // namespace taper::fuser
