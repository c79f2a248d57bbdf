// The CPU back end. LLVM's headers stay inside this folder, and LLVM is not initialised until a kernel needs it.
//
// Code is for the host's processor. Setting TAPER_MAX_ISA to "avx2" or "sse2" holds it to that instruction set.
#pragma once

#include "fuser/loops.h"

namespace taper::fuser {

// Of float32, in one vector register.
int hostLanes();

// Whether the processor converts float16 itself.
bool convertsHalves();

struct MachineCode {
  // Runs a range of a nest's parallel trips. A slot is a buffer's address or a number's bits, and the symbols' follow.
  using Entry = void (*)(const std::uint64_t* slots, std::int64_t begin, std::int64_t end);

  std::vector<Entry> entries;    // One per nest.
  std::shared_ptr<void> memory;  // Frees the code.
  bool isFromDisk = false;
};

std::shared_ptr<const MachineCode> compileToMachineCode(const Kernel& kernel);
std::string printLlvm(const Kernel& kernel);
std::string printAssembly(const Kernel& kernel);

}  // namespace taper::fuser
