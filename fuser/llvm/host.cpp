#include "fuser/llvm/host.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include "fuser/llvm/backend.h"
#include "runtime/cpu/isa.h"
#include "runtime/cpu/libraries.h"

namespace taper::fuser {
namespace {

std::string takeMessage(char* message) {
  const std::unique_ptr<char, void (*)(char*)> owned(message, LLVMDisposeMessage);
  return owned.get();
}

Host detect() {
  Host host{takeMessage(LLVMGetHostCPUName()), takeMessage(LLVMGetHostCPUFeatures())};
#ifdef __x86_64__
  const auto has = [&](const std::string& feature) {
    return (host.features + ",").find("+" + feature + ",") != std::string::npos;
  };
  if (rt::hostIsa() == rt::Isa::Baseline) host = {"x86-64", ""};
  if (rt::hostIsa() == rt::Isa::Avx2 && has("avx512f")) host = {"x86-64-v3", "+avx2,+f16c"};
  host.hasAvx512 = rt::hostIsa() == rt::Isa::Avx512;
  host.convertsHalves = has("f16c");
  host.lanes = host.hasAvx512 ? 16 : has("avx2") ? 8 : 4;
#endif
  return host;
}

}  // namespace

const Host& Host::get() {
  static const Host kHost = detect();
  return kHost;
}

const void* Host::vectorFunction([[maybe_unused]] std::string_view name, [[maybe_unused]] bool isDouble) const {
#ifdef __x86_64__
  // SLEEF's overflow well before their results would.
  if (name == "sinh" || name == "cosh" || name == "asinh" || name == "acosh") return nullptr;
  static void* const kLibrary = rt::openLibrary({"libsleef.so.3"});
  // The versions that are within 1 ulp, or 1.5 for erfc. SLEEF's fmod is inexact for large quotients, and has neither
  // name.
  for (const int accuracy : {10, 15}) {
    const std::string symbol =
        fmt::format("Sleef_{}{}{}_u{}{}", name, isDouble ? 'd' : 'f', lanes / (isDouble ? 2 : 1), accuracy,
                    lanes == 16  ? "avx512f"
                    : lanes == 8 ? "avx2"
                                 : "sse2");
    if (const void* code = kLibrary ? dlsym(kLibrary, symbol.c_str()) : nullptr) return code;
  }
#endif
  return nullptr;
}

int hostLanes() { return Host::get().lanes; }

bool convertsHalves() { return Host::get().convertsHalves; }

}  // namespace taper::fuser
