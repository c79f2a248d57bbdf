// What a public Tensor is.
#pragma once

#include "runtime/tensor/tensor.h"
#include "taper/tensor.h"

namespace taper {

// It has a storage, which it keeps exposed, or else the caller's buffer.
struct Tensor::Data {
  explicit Data(const rt::Tensor& tensor);  // On the CPU.
  Data(rt::Layout shape, Buffer given, std::size_t bytes)
      : layout(std::move(shape)), buffer(std::move(given)), extent(bytes) {}
  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;
  ~Data();

  // A buffer gets a storage of its own each time, which the caller may have to detach.
  rt::Ref<rt::Tensor> view() const;
  bool mustBeDetached() const { return !storage && (!buffer.owner || buffer.isReadOnly); }

  rt::Layout layout;
  std::optional<rt::Storage> storage;
  std::int64_t offset = 0;
  Buffer buffer;
  std::size_t extent = 0;
};

}  // namespace taper
