// What every kernel starts with: the element types, their conversions, and reductions across threads.
#pragma once

#include "runtime/cuda/kernels/arguments.h"
#include "runtime/cuda/kernels/half.cuh"

using namespace taper::rt::cuda;

template <typename A, typename B>
constexpr bool kIsSame = false;
template <typename A>
constexpr bool kIsSame<A, A> = true;

template <typename To, typename From>
To reinterpret(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

using uint8 = unsigned char;
using int8 = signed char;
using int16 = short;
using int32 = int;
using int64 = long long;
using uint16 = unsigned short;
using uint32 = unsigned;
using uint64 = unsigned long long;
using float32 = float;
using float64 = double;

struct float16 {
  static float16 of(float value) { return {narrowToHalf(value)}; }
  float widened() const { return widenHalf(bits); }

  uint16 bits;
};

struct bfloat16 {
  static bfloat16 of(float value) {
    const uint32 wide = reinterpret<uint32>(value);
    return {static_cast<uint16>(value != value ? 0x7FC0 : (wide + 0x7FFF + (wide >> 16 & 1)) >> 16)};
  }
  float widened() const { return reinterpret<float>(static_cast<uint32>(bits) << 16); }

  uint16 bits;
};

template <typename T>
struct Complex {
  T real;
  T imaginary;
};
using complex64 = Complex<float>;
using complex128 = Complex<double>;

template <typename T>
constexpr bool kIsNarrow = kIsSame<T, float16> || kIsSame<T, bfloat16>;
template <typename T>
constexpr bool kIsFloat = kIsSame<T, float> || kIsSame<T, double>;
template <typename T>
constexpr bool kIsComplex = kIsSame<T, complex64> || kIsSame<T, complex128>;

// As rt::convert, so that both devices give the same even where C++ leaves the result open.
template <typename To, typename From>
To convert(From value) {
  if constexpr (kIsSame<To, From>) {
    return value;
  } else if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return {convert<decltype(To::real)>(value.real), convert<decltype(To::real)>(value.imaginary)};
  } else if constexpr (kIsComplex<To>) {
    return {convert<decltype(To::real)>(value), 0};
  } else if constexpr (kIsComplex<From>) {
    return convert<To>(kIsSame<To, bool> && value.real == 0 ? value.imaginary : value.real);
  } else if constexpr (kIsNarrow<From>) {
    return convert<To>(value.widened());
  } else if constexpr (kIsNarrow<To>) {
    return To::of(static_cast<float>(value));
  } else if constexpr (kIsFloat<From> && kIsSame<To, int32>) {
    return fabs(value) < 0x1p31F ? static_cast<To>(value) : -0x7FFFFFFF - 1;
  } else if constexpr (kIsFloat<From> && !kIsFloat<To> && !kIsSame<To, bool>) {
    return static_cast<To>(fabs(value) < 0x1p63F ? static_cast<int64>(value) : -0x7FFFFFFFFFFFFFFFLL - 1);
  } else {
    return static_cast<To>(value);
  }
}

// a * 2^b; see ScalarOp::Scale.
inline float scale(float a, float b) {
  const uint32 whole = reinterpret<uint32>(b + 0x1.8p23F);
  const uint32 half = whole >> 1;
  return a * reinterpret<float>((half + 127) << 23) * reinterpret<float>((whole - half + 127) << 23);
}

// Adjacent elements that one instruction loads or stores.
template <typename T, int Count>
struct alignas(sizeof(T) * Count) Pack {
  static const Pack& at(const T* place) { return *reinterpret_cast<const Pack*>(place); }
  static Pack& at(T* place) { return *reinterpret_cast<Pack*>(place); }

  T items[Count];
};

constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// Shared by all the reductions of a kernel, so each waits for the last one's readers before it writes.
template <typename T, int Count>
T* sharedSpace() {
  __shared__ T space[Count];
  __syncthreads();
  return space;
}

// Combines the values of `Team` adjacent threads, and gives each the result. Every thread of the block must call it.
template <int Team, int Threads, typename T, typename Combine>
T acrossAdjacent(T value, Combine combine) {
#pragma unroll
  for (int distance = (Team < kWarp ? Team : kWarp) / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, distance));
  if constexpr (Team > kWarp) {
    T* const warps = sharedSpace<T, Threads / kWarp>();
    if (threadIdx.x % kWarp == 0) warps[threadIdx.x / kWarp] = value;
    __syncthreads();
    const T own = warps[threadIdx.x / Team * (Team / kWarp) + threadIdx.x % (Team / kWarp)];
    value = acrossAdjacent<Team / kWarp, Threads>(own, combine);
  }
  return value;
}

// The same for `team` threads that are `step` apart, of which this one is number `lane`.
template <int Threads, typename T, typename Combine>
T acrossSpaced(T value, int lane, int team, int step, Combine combine) {
  T* const own = sharedSpace<T, Threads>() + threadIdx.x;
  *own = value;
  __syncthreads();
  for (int distance = team / 2; distance > 0; distance /= 2) {
    if (lane < distance) *own = combine(*own, own[distance * step]);
    __syncthreads();
  }
  return own[-lane * step];
}
