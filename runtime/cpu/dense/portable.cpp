// The kernels for any processor, and the choice among all of them.
#include <algorithm>
#include <utility>

#include "runtime/cpu/dense/kernels.h"
#include "runtime/cpu/isa.h"

namespace taper::rt::dense {
namespace {

using Vector [[gnu::vector_size(16)]] = float;
constexpr Int kLanes = 4;
constexpr int kRegisters = 16;

Vector splat(float value) { return Vector{value, value, value, value}; }
Vector multiplyAdd(Vector a, Vector b, Vector c) { return a * b + c; }

Vector loadFirst(const float* from, Int count) {
  Vector value = {};
  for (Int lane = 0; lane < count; ++lane) value[lane] = from[lane];
  return value;
}

void storeFirst(float* to, Vector value, Int count) {
  for (Int lane = 0; lane < count; ++lane) to[lane] = value[lane];
}

}  // namespace
}  // namespace taper::rt::dense

#include "runtime/cpu/dense/kernel_bodies.h"

namespace taper::rt::dense {

const Kernels& kernels() {
#ifdef __x86_64__
  static const Kernels& kChosen = hostIsa() == Isa::Avx512 ? kAvx512Kernels
                                  : hasWideVectors()       ? kAvx2Kernels
                                                           : kKernels;
  return kChosen;
#else
  return kKernels;
#endif
}

}  // namespace taper::rt::dense
