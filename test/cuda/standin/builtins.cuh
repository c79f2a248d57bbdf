// CUDA's keywords and built-in functions, for a host compiler. Each load and store of the kernel calls `check`.
#include "bridge.h"

#define EXPORTED extern "C" __attribute__((visibility("default")))
#define UNCHECKED __attribute__((no_sanitize("kernel-address"), noinline))

#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)
#define __shared__ static

EXPORTED standin::Bridge standinBridge;
standin::Bridge standinBridge;
extern "C" char __ehdr_start, _end;
EXPORTED const char* const standinBounds[] = {&__ehdr_start, &_end};

#define threadIdx standinBridge.thread
#define blockIdx standinBridge.block
#define blockDim standinBridge.blockSize
#define gridDim standinBridge.gridSize

#define CHECKS(kind, bytes) \
  extern "C" UNCHECKED void checked_##kind##bytes##_noabort(void* at) { standinBridge.check(at, bytes, bytes); }
CHECKS(load, 1) CHECKS(load, 2) CHECKS(load, 4) CHECKS(load, 8) CHECKS(load, 16)
CHECKS(store, 1) CHECKS(store, 2) CHECKS(store, 4) CHECKS(store, 8) CHECKS(store, 16)
extern "C" UNCHECKED void checked_loadN_noabort(void* at, unsigned long bytes) { standinBridge.check(at, bytes, 1); }
extern "C" UNCHECKED void checked_storeN_noabort(void* at, unsigned long bytes) { standinBridge.check(at, bytes, 1); }

extern "C" UNCHECKED void* checked_memmove(void* to, const void* from, unsigned long bytes) {
  standinBridge.check(from, bytes, 1), standinBridge.check(to, bytes, 1);
  return __builtin_memmove(to, from, bytes);
}

extern "C" UNCHECKED void* checked_memcpy(void* to, const void* from, unsigned long bytes) {
  return checked_memmove(to, from, bytes);
}

extern "C" UNCHECKED void* checked_memset(void* to, int value, unsigned long bytes) {
  standinBridge.check(to, bytes, 1);
  return __builtin_memset(to, value, bytes);
}

#define memcpy __builtin_memcpy

inline void __syncthreads() { standinBridge.barrier(); }

template <typename T>
T shuffled(unsigned mask, T value, unsigned lane) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  bits = standinBridge.shuffle(mask, bits, lane);
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int distance) {
  return shuffled(mask, value, threadIdx.x % 32 ^ distance);
}

template <typename T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance) {
  return shuffled(mask, value, threadIdx.x % 32 - (threadIdx.x % 32 >= distance ? distance : 0));
}

// Threads take turns only at barriers and shuffles.
template <typename T>
T atomicCAS(T* place, T expected, T wanted) {
  const T old = *place;
  *place = old == expected ? wanted : old;
  return old;
}

template <typename T>
T atomicAdd(T* place, T value) {
  const T old = *place;
  *place += value;
  return old;
}

namespace library {
#define UNARY(name)                                            \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }
#define BINARY(name)                                                       \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  inline double name(double x, double y) { return __builtin_##name(x, y); }
UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil) UNARY(cos) UNARY(cosh)
UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(fabs) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log10)
UNARY(log1p) UNARY(log2) UNARY(rint) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(trunc)
BINARY(atan2) BINARY(copysign) BINARY(fmod) BINARY(hypot) BINARY(pow)
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline bool isinf(double x) { return __builtin_isinf(x); }
inline bool isnan(double x) { return x != x; }
inline double nan(const char*) { return __builtin_nan(""); }
}  // namespace library
using namespace library;

template <unsigned long... Indices>
struct Sequence {};
template <typename, unsigned long... Indices>
using SequenceOf = Sequence<Indices...>;

template <auto Function, typename... Parameters, unsigned long... Indices>
UNCHECKED void callWith(void** arguments, Sequence<Indices...>) {
  Function(*static_cast<Parameters*>(arguments[Indices])...);
}

template <auto Function, typename... Parameters>
constexpr standin::Kernel describe(void (*)(Parameters...), unsigned mostThreads) {
  const auto call = [](void** arguments) {
    callWith<Function, Parameters...>(arguments, __make_integer_seq<SequenceOf, unsigned long, sizeof...(Parameters)>());
  };
  return {call, mostThreads, sizeof...(Parameters), {sizeof(Parameters)...}};
}
