// The seam for what the precompiled kernels know of the processor. They are built for the baseline and once more with
// TAPER_WIDE_VECTORS, and choose as they run.
#pragma once

namespace taper::rt {

#ifdef __x86_64__
#define TAPER_WIDE_VECTORS [[gnu::target("avx2,fma")]]
inline bool hasWideVectors() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#else
#define TAPER_WIDE_VECTORS
inline bool hasWideVectors() { return false; }
#endif

}  // namespace taper::rt
