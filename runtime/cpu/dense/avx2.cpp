#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <utility>

#include "runtime/cpu/dense/kernels.h"
#include "runtime/cpu/isa.h"

TAPER_BEGIN_TARGET("avx2,fma")
namespace taper::rt::dense {
namespace {

using Vector = __m256;
constexpr Int kLanes = 8;
constexpr int kRegisters = 16;

__m256i firstLanes(Int count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(count)), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

Vector splat(float value) { return _mm256_set1_ps(value); }
Vector loadFirst(const float* from, Int count) { return _mm256_maskload_ps(from, firstLanes(count)); }

Vector multiplyAdd(Vector a, Vector b, Vector c) { return _mm256_fmadd_ps(a, b, c); }

// In pieces, since a masked store takes dozens of cycles on AMD's processors.
void storeFirst(float* to, Vector value, Int count) {
  __m128 rest = _mm256_castps256_ps128(value);
  if ((count & 4) != 0) _mm_storeu_ps(std::exchange(to, to + 4), std::exchange(rest, _mm256_extractf128_ps(value, 1)));
  if ((count & 2) != 0)
    _mm_storeu_si64(std::exchange(to, to + 2), _mm_castps_si128(std::exchange(rest, _mm_movehl_ps(rest, rest))));
  if ((count & 1) != 0) _mm_store_ss(to, rest);
}

}  // namespace
}  // namespace taper::rt::dense

#include "runtime/cpu/dense/kernel_bodies.h"
TAPER_END_TARGET

constinit const taper::rt::dense::Kernels taper::rt::dense::kAvx2Kernels = kKernels;
#endif
