// The seam for what the precompiled kernels know of the processor. They are built for the baseline and once more with
// TAPER_WIDE_VECTORS, and choose as they run.
#pragma once

#include <cstdint>

namespace taper::rt {

enum class Isa : std::uint8_t { Baseline, Avx2, Avx512 };

// The best that the processor has and TAPER_MAX_ISA allows.
Isa hostIsa();

inline bool hasWideVectors() { return hostIsa() != Isa::Baseline; }

}  // namespace taper::rt

#ifdef __x86_64__
#define TAPER_WIDE_VECTORS [[gnu::target("avx2,fma")]]
#else
#define TAPER_WIDE_VECTORS
#endif

// The functions between these two are compiled for more instructions. Headers must be included before the first, or
// the linker might keep such a copy of an inline function for all its callers.
#define TAPER_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define TAPER_BEGIN_TARGET(features) \
  TAPER_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TAPER_END_TARGET TAPER_PRAGMA(clang attribute pop)
#else
#define TAPER_BEGIN_TARGET(features) TAPER_PRAGMA(GCC push_options) TAPER_PRAGMA(GCC target(features))
#define TAPER_END_TARGET TAPER_PRAGMA(GCC pop_options)
#endif
