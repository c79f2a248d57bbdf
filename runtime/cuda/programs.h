// CUDA source, compiled for the device's own architecture when it is first needed, and cached on disk. It may include
// the files in kernels/ by their paths in the project.
#pragma once

#include <map>
#include <mutex>

#include "runtime/cuda/kernels/arguments.h"
#include "runtime/cuda/stream.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt::cuda {

class Program {
 public:
  // Equal sources give one program, which lives as long as the process.
  static Program& of(const std::string& source);

  // One of the files in kernels/, after the definitions that it asks for.
  static Program& of(std::string_view file, std::string_view definitions);

  explicit Program(const std::string& source);

  bool isFromDisk() const { return isFromDisk_; }
  Handle kernel(std::string_view name);

  template <typename Arguments>
  void launch(std::string_view name, const Grid& grid, Arguments arguments) {
    std::array<void*, 1> addresses{static_cast<void*>(&arguments)};
    cuda::launch(kernel(name), grid, addresses.data());
  }

 private:
  std::string image_;
  bool isFromDisk_ = false;
  std::mutex mutex_;
  Handle module_ = nullptr;
  std::map<std::string, Handle, std::less<>> kernels_;
};

// For the device's architecture, or for sm_80 where there is no device.
std::string compileToPtx(const std::string& source);

// For a kernel that calls `forEach` on this many items.
Grid gridFor(std::int64_t count);

// The definition of an alias for the type that holds a dtype's elements.
std::string alias(std::string_view name, DType dtype);

// Any dtype of the same size, for kernels that only move elements.
DType sameSizeAs(DType dtype);

// The bits of a number as an element of at most eight bytes.
Long bitsOf(const Value& number, DType dtype);

// In the memory order of the first operand, with the axes merged that every operand crosses evenly.
template <int Operands>
Walk<Operands> walkOver(const Dims& sizes, const std::array<Dims, Operands>& strides);

inline Long piecesOf(Long size, Long most) { return (size + most - 1) / most; }

inline Ref<Tensor> scratch(DType dtype, const Dims& sizes) {
  return Tensor::allocate(Layout::contiguous(dtype, sizes).on(Device::Cuda));
}

}  // namespace taper::rt::cuda
