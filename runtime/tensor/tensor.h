// A Tensor is a view: a layout and an offset into a Storage, so a write shows through every view of that Storage.
// Its layout never changes. A tensor on placeholder storage is "abstract": it has a shape and no elements. Every kernel
// given one checks its operands as usual and returns an abstract result, which makes the kernel its own shape rule.
#pragma once

#include "runtime/tensor/layout.h"
#include "runtime/tensor/storage.h"

namespace taper::rt {

struct Tensor : Object {
  static constexpr Tag kTag = Tag::Tensor;

  // `layout` must be dense.
  static Ref<Tensor> allocate(const Layout& layout);
  static Ref<Tensor> abstract(const Layout& layout);

  // A new tensor to hold the result of an operator: abstract if this thread is in an AbstractScope.
  static Ref<Tensor> result(const Layout& layout);

  // `shift` is relative to this tensor's own offset. The caller answers for the bounds.
  Ref<Tensor> view(Dims sizes, Dims strides, std::int64_t shift = 0) const;

  DType dtype() const { return layout.dtype; }
  std::int64_t rank() const { return layout.rank(); }
  bool isAbstract() const { return storage.isPlaceholder(); }

  // The first element. Raises RuntimeError for an abstract tensor.
  std::byte* data() const {
    if (isAbstract()) raiseAbstract();
    return storage.data() + offset * sizeOf(layout.dtype);
  }

  const Layout layout;
  const Storage storage;
  const std::int64_t offset;

 private:
  Tensor(Layout shape, Storage memory, std::int64_t start)
      : Object(kTag), layout(std::move(shape)), storage(std::move(memory)), offset(start) {}
  [[noreturn]] static void raiseAbstract();
};

// While one lives, operators on this thread work out shapes and compute nothing.
class AbstractScope {
 public:
  AbstractScope();
  AbstractScope(const AbstractScope&) = delete;
  AbstractScope& operator=(const AbstractScope&) = delete;
  ~AbstractScope();

 private:
  bool outer_;
};

// The number in a tensor of one element. Raises RuntimeError for any other.
Value item(const Tensor& tensor);

// Roughly the nanoseconds that this thread has spent in precompiled kernels which fusion could have saved.
inline thread_local std::int64_t tensorWork = 0;

}  // namespace taper::rt
