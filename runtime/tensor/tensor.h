// A Tensor is a view: a layout and an offset into a Storage, so a write shows through every view of that Storage.
// Only `become` changes its layout. A tensor on placeholder storage is "abstract": it has a shape and no elements.
// Every kernel given one checks its operands as usual and returns an abstract result, which makes the kernel its own
// shape rule.
#pragma once

#include "runtime/heap.h"
#include "runtime/tensor/layout.h"
#include "runtime/tensor/storage.h"

namespace taper::rt {

// A tensor's place on the tape; see tape.h.
struct Variable;
void destroyVariable(Variable* variable);

struct Tensor : Object, InBlocks {
  static constexpr Tag kTag = Tag::Tensor;

  ~Tensor() {
    if (variable) destroyVariable(variable);
  }

  // `layout` must be dense.
  static Ref<Tensor> allocate(const Layout& layout);
  static Ref<Tensor> abstract(const Layout& layout);
  static Ref<Tensor> on(Storage storage, const Layout& layout,
                        std::int64_t offset = 0);  // The caller answers for the bounds.

  // A tensor to hold the result of an operator: on the DeviceScope's device, and abstract in an AbstractScope.
  static Ref<Tensor> result(const Layout& layout);

  // The next `result` on this thread that has this tensor's shape is this tensor. Null withdraws the offer.
  static void offer(Tensor* destination);

  // `shift` is relative to this tensor's own offset. The caller answers for the bounds.
  Ref<Tensor> view(Dims sizes, Dims strides, std::int64_t shift = 0) const;

  // Views what `other` views from now on, as `resize_` and an assignment to `data` need.
  void become(const Tensor& other);

  DType dtype() const { return layout.dtype; }
  std::int64_t rank() const { return layout.rank(); }
  bool isAbstract() const { return storage.isPlaceholder(); }
  bool isOnGpu() const { return layout.device != Device::Cpu; }

  // Of the first element, on whichever device it is. Raises RuntimeError for an abstract tensor.
  std::byte* address() const {
    if (isAbstract()) raiseAbstract();
    return storage.data() + offset * sizeOf(layout.dtype);
  }

  template <typename T>
  T* addressAs() const {
    return reinterpret_cast<T*>(address());
  }

  // The same, for the host to read and write. It also raises for a tensor on the GPU.
  std::byte* data() const {
    if (isOnGpu()) raiseOnGpu();
    return address();
  }

  template <typename T>
  T* elements() const {
    return reinterpret_cast<T*>(data());
  }

  Layout layout;
  Storage storage;
  std::int64_t offset;
  Variable* variable = nullptr;

 private:
  Tensor(Layout shape, Storage memory, std::int64_t start)
      : Object(kTag), layout(std::move(shape)), storage(std::move(memory)), offset(start) {}
  [[noreturn]] static void raiseAbstract();
  [[noreturn]] void raiseOnGpu() const;
};

// While one lives, operators on this thread work out shapes and compute nothing.
class AbstractScope {
 public:
  // What printing an abstract tensor does.
  enum class Printing : std::uint8_t { Elides, Raises };

  explicit AbstractScope(Printing printing = Printing::Elides);
  AbstractScope(const AbstractScope&) = delete;
  AbstractScope& operator=(const AbstractScope&) = delete;
  ~AbstractScope();

  static bool isActive();
  static bool refusesPrinting();

 private:
  const AbstractScope* outer_;
  Printing printing_;
};

// Of a tensor or a Python number.
inline Promotable promotable(const Value& operand) {
  return operand.is(Tag::Tensor) ? operand.as<Tensor>().layout.promotable()
                                 : Promotable{defaultType(operand.tag()), Standing::PythonScalar};
}

inline thread_local bool isTapePaused = false;
inline bool isRecording() { return mode.records() && !isTapePaused; }

// Marks the result of an operator as requiring a gradient if an operand does. A tuple stands for its items.
void inheritTracking(std::span<const Value> operands, const Value& result);

// Checks that a tensor may be given these values in place, and records that it has been.
void beginWrite(Tensor& target, const Value& values);

// Whether two dense tensors share some of their elements and are not the same view. PyTorch refuses a write between
// them.
bool overlapPartly(const Tensor& a, const Tensor& b);

// The number in a tensor of one element. Raises RuntimeError for any other.
Value item(const Tensor& tensor);

// Roughly the nanoseconds that this thread has spent in precompiled kernels which fusion could have saved.
inline thread_local std::int64_t tensorWork = 0;

}  // namespace taper::rt
