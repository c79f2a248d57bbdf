// For the kernels that serve every shape and stride, and most dtypes, so that few have to be compiled.
#pragma once

#include "runtime/cuda/kernels/prelude.cuh"

#define TAPER_KERNEL(name, Arguments) extern "C" __global__ void name(const __grid_constant__ Arguments given)

// In the order of rt::DType, without the complex types.
template <typename Visit>
auto withElementType(int dtype, Visit visit) {
  switch (dtype) {
    case 0: return visit(bool{});
    case 1: return visit(uint8{});
    case 2: return visit(int8{});
    case 3: return visit(int16{});
    case 4: return visit(int32{});
    case 5: return visit(int64{});
    case 6: return visit(uint16{});
    case 7: return visit(uint32{});
    case 8: return visit(uint64{});
    case 9: return visit(float16{});
    case 10: return visit(bfloat16{});
    case 11: return visit(float32{});
    default: return visit(float64{});
  }
}

inline bool isFloating(int dtype) { return dtype >= 9; }

template <typename T>
T load(const void* data, int dtype, Long at) {
  return withElementType(dtype, [&](auto zero) { return convert<T>(static_cast<const decltype(zero)*>(data)[at]); });
}

template <typename T>
void store(void* data, int dtype, Long at, T value) {
  withElementType(dtype, [&](auto zero) { static_cast<decltype(zero)*>(data)[at] = convert<decltype(zero)>(value); });
}

template <int Operands>
struct Offsets {
  Offsets(const Walk<Operands>& walk, Long position) {
    for (int axis = 0; axis < walk.rank; ++axis) {
      const Long rest = axis + 1 < walk.rank ? position / walk.sizes[axis] : 0;
      const Long index = position - rest * walk.sizes[axis];
#pragma unroll
      for (int operand = 0; operand < Operands; ++operand) of[operand] += index * walk.strides[axis][operand];
      position = rest;
    }
  }

  Long of[Operands] = {};
};

template <typename Visit>
void forEach(Long count, Visit visit) {
  const Long step = Long(gridDim.x) * blockDim.x;
  for (Long at = Long(blockIdx.x) * blockDim.x + threadIdx.x; at < count; at += step) visit(at);
}

inline void report(Fault* fault, int code, Long index, Long dimension, Long size) {
  if (atomicCAS(&fault->code, 0, code) != 0) return;
  fault->index = index;
  fault->dimension = dimension;
  fault->size = size;
}
