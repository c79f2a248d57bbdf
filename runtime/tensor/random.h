// PyTorch's CPU random stream: the same seed gives the same tensors.
#pragma once

#include <optional>
#include <random>

#include "runtime/tensor/tensor.h"

namespace taper::rt {

class RandomStream {
 public:
  // The thread's default stream, which the system seeds until a program does.
  static RandomStream& current();

  explicit RandomStream(std::uint64_t seed) : engine_(static_cast<std::uint32_t>(seed)) {}

  // A layout must be dense, and is filled in memory order.
  Ref<Tensor> uniform(const Layout& layout);  // In [0, 1).
  Ref<Tensor> normal(const Layout& layout);
  Ref<Tensor> integers(const Dims& sizes, std::int64_t low, std::int64_t high);

 private:
  std::uint64_t next64();
  double nextUniform(DType dtype);
  double nextNormal();

  std::mt19937 engine_;
  std::optional<double> spareNormal_;
};

}  // namespace taper::rt
