// A group's machine code, and what it takes to launch it. Immutable, so threads may share one.
#pragma once

#include "fuser/llvm/backend.h"
#include "fuser/outline.h"

namespace taper::fuser {

class CpuKernel {
 public:
  CpuKernel(const Outline& outline, const Kernel& kernel, std::shared_ptr<const MachineCode> code);

  // The operands must have the group's types. A result that is already a tensor is filled, and the others are made.
  // False means that an exception is pending.
  bool launch(std::span<const rt::Value> operands, std::span<rt::Value> results) const noexcept;

 private:
  using Product = Symbols::Product;

  struct Reading {
    Outline::Reading place;
    Product expected;
    bool isFirst;  // It gives a symbol its value.
  };

  struct Output {
    rt::Layout layout;
    std::vector<Product> sizes;  // Empty if the layout has no symbols.
    std::vector<Product> strides;
  };

  struct Temporary {
    std::size_t buffer;
    Product count;
    std::int64_t elementSize;
  };

  struct CompiledNest {
    MachineCode::Entry entry;
    Product extent;  // Of the parallel loop.
    std::int64_t width;
    Product work;
  };

  void readSymbols(std::span<const rt::Value> operands, std::uint64_t* values) const;
  static rt::Ref<rt::Tensor> allocate(const Output& output, const std::uint64_t* values);
  std::optional<rt::Storage> placeTemporaries(std::uint64_t* slots) const;

  std::shared_ptr<const MachineCode> code_;
  std::size_t bufferCount_;
  std::vector<std::int64_t> starts_;
  std::vector<Reading> readings_;
  std::vector<Output> outputs_;
  std::vector<Temporary> temporaries_;
  std::vector<CompiledNest> nests_;
};

}  // namespace taper::fuser
