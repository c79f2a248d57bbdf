// What it takes to launch a group's kernel, on any device. Immutable, so threads may share one.
#pragma once

#include "fuser/loops.h"
#include "fuser/outline.h"

namespace taper::fuser {

class Launcher {
 public:
  Launcher(const Outline& outline, const Kernel& kernel);
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  virtual ~Launcher() = default;

  // The operands must have the group's types. A result that is already a tensor is filled, and the others are made.
  // False means that an exception is pending.
  bool launch(std::span<const rt::Value> operands, std::span<rt::Value> results) const noexcept;

 protected:
  using Product = Symbols::Product;

  // A slot is a buffer's address or a number's bits. The symbols' values follow the buffers' slots.
  virtual void run(std::span<const rt::Value> operands, std::uint64_t* slots, const std::uint64_t* symbols) const = 0;

 private:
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

  void readSymbols(std::span<const rt::Value> operands, std::uint64_t* values) const;
  static rt::Ref<rt::Tensor> allocate(const Output& output, const std::uint64_t* values);
  std::optional<rt::Storage> placeTemporaries(std::uint64_t* slots) const;

  rt::Device device_;
  std::size_t bufferCount_;
  std::vector<std::int64_t> starts_;
  std::vector<Reading> readings_;
  std::vector<Output> outputs_;
  std::vector<Temporary> temporaries_;
};

}  // namespace taper::fuser
