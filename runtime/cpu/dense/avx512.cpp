#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>
#include <utility>

#include "runtime/cpu/dense/kernels.h"
#include "runtime/cpu/isa.h"

TAPER_BEGIN_TARGET("avx512f,avx512vl,avx512dq,avx512bw,fma")
namespace taper::rt::dense {
namespace {

using Vector = __m512;
constexpr Int kLanes = 16;
constexpr int kRegisters = 32;

Vector splat(float value) { return _mm512_set1_ps(value); }
Vector loadFirst(const float* from, Int count) { return _mm512_maskz_loadu_ps((1U << count) - 1, from); }
void storeFirst(float* to, Vector value, Int count) { _mm512_mask_storeu_ps(to, (1U << count) - 1, value); }
Vector multiplyAdd(Vector a, Vector b, Vector c) { return _mm512_fmadd_ps(a, b, c); }

}  // namespace
}  // namespace taper::rt::dense

#include "runtime/cpu/dense/kernel_bodies.h"
TAPER_END_TARGET

constinit const taper::rt::dense::Kernels taper::rt::dense::kAvx512Kernels = kKernels;
#endif
