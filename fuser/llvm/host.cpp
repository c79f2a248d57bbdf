#include "fuser/llvm/host.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include <cstdlib>

#include "fuser/llvm/backend.h"

namespace taper::fuser {
namespace {

std::string takeMessage(char* message) {
  const std::unique_ptr<char, void (*)(char*)> owned(message, LLVMDisposeMessage);
  return owned.get();
}

Host detect() {
  Host host{takeMessage(LLVMGetHostCPUName()), takeMessage(LLVMGetHostCPUFeatures())};
#ifdef __x86_64__
  const auto has = [&](const std::string& feature) { return (host.features + ",").find("+" + feature + ",") != std::string::npos; };
  const char* setting = std::getenv("TAPER_MAX_ISA");
  const std::string_view limit = setting ? setting : "";
  if (limit == "sse2") host = {"x86-64", ""};
  if (limit == "avx2" && has("avx512f")) host = {"x86-64-v3", "+avx2,+f16c"};
  host.hasAvx512 = has("avx512f") && has("avx512vl") && has("avx512dq") && has("avx512bw");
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

int hostLanes() { return Host::get().lanes; }

bool convertsHalves() { return Host::get().convertsHalves; }

}  // namespace taper::fuser
