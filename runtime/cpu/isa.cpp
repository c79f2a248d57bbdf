#include "runtime/cpu/isa.h"

#include <cstdlib>
#include <string_view>

namespace taper::rt {
namespace {

Isa detect() {
#ifdef __x86_64__
  const char* setting = std::getenv("TAPER_MAX_ISA");
  const std::string_view limit = setting ? setting : "";
  if (limit == "sse2" || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::Baseline;
  const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return hasAvx512 && limit != "avx2" ? Isa::Avx512 : Isa::Avx2;
#else
  return Isa::Baseline;
#endif
}

}  // namespace

Isa hostIsa() {
  static const Isa kIsa = detect();
  return kIsa;
}

}  // namespace taper::rt
