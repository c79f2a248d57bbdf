#include <fmt/core.h>
#include "api/embedding/errors.h"
#include "api/embedding/tensor_data.h"
#include "runtime/cpu/blocks.h"
#include "runtime/tensor/print.h"

namespace taper {
namespace {

static_assert(static_cast<int>(DType::Complex128) == static_cast<int>(rt::DType::Complex128));

rt::DType inner(DType dtype) {
  if (dtype > DType::Complex128) throw Error("ValueError", "there is no such dtype");
  return static_cast<rt::DType>(dtype);
}

std::size_t extentOf(const rt::Layout& layout) {
  std::int64_t last = 0;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    std::int64_t step = 0;
    if (layout.strides[dimension] < 0) throw Error("ValueError", "a stride must not be negative");
    if (__builtin_mul_overflow(std::max<std::int64_t>(layout.sizes[dimension] - 1, 0), layout.strides[dimension],
                               &step) ||
        __builtin_add_overflow(last, step, &last) || last >= INT64_MAX / rt::sizeOf(layout.dtype))
      throw Error("ValueError", "the strides are too large");
  }
  return layout.count() == 0 ? 0 : (last + 1) * rt::sizeOf(layout.dtype);
}

}  // namespace

std::string_view nameOf(DType dtype) { return rt::nameOf(inner(dtype)); }

std::size_t sizeOf(DType dtype) { return rt::sizeOf(inner(dtype)); }

Tensor::Data::Data(const rt::Tensor& tensor) : layout(tensor.layout), storage(tensor.storage), offset(tensor.offset) {
  layout.tracking = rt::Tracking::None;
  tensor.storage.expose();
}

Tensor::Data::~Data() {
  if (storage) storage->conceal();
}

rt::Ref<rt::Tensor> Tensor::Data::view() const {
  if (storage) return rt::Tensor::on(*storage, layout, offset);
  const std::span bytes(static_cast<std::byte*>(const_cast<void*>(buffer.address)), extent);
  return rt::Tensor::on(rt::Storage::ofHost(bytes, buffer.owner, buffer.isReadOnly), layout);
}

Tensor Tensor::zeros(Dims shape, DType dtype) {
  return api::translatingErrors([&] {
    const rt::Ref<rt::Tensor> made = rt::Tensor::allocate(rt::Layout::contiguous(inner(dtype), rt::Dims(shape)));
    std::fill_n(made->data(), made->layout.bytes(), std::byte{0});
    return Tensor(std::make_shared<const Data>(*made));
  });
}

Tensor Tensor::wrap(Buffer buffer, Dims shape, Dims strides) {
  return api::translatingErrors([&] {
    rt::Layout layout = rt::Layout::contiguous(inner(buffer.dtype), rt::Dims(shape));
    if (!strides.empty() && strides.size() != shape.size())
      throw Error("ValueError", fmt::format("{} sizes need as many strides, not {}", shape.size(), strides.size()));
    if (!strides.empty()) layout.strides = rt::Dims(strides);
    const std::size_t extent = extentOf(layout);
    if (extent != 0 && !buffer.address) throw Error("ValueError", "a tensor with elements needs an address");
    if (std::bit_cast<std::uintptr_t>(buffer.address) % rt::sizeOf(rt::realType(layout.dtype)) != 0)
      throw Error("ValueError", fmt::format("the address is not aligned for {}", nameOf(buffer.dtype)));
    return Tensor(std::make_shared<const Data>(std::move(layout), std::move(buffer), extent));
  });
}

void Tensor::requireCount(Dims shape, std::size_t count) {
  const rt::Dims sizes(shape);
  if (std::cmp_not_equal(api::translatingErrors([&] { return rt::checkedCount(sizes); }), count))
    throw Error("ValueError", fmt::format("{} elements do not have the shape {}", count, rt::toString(sizes)));
}

DType Tensor::dtype() const { return static_cast<DType>(data_->layout.dtype); }

std::span<const std::int64_t> Tensor::shape() const { return {data_->layout.sizes.begin(), data_->layout.sizes.end()}; }

std::span<const std::int64_t> Tensor::strides() const {
  return {data_->layout.strides.begin(), data_->layout.strides.end()};
}

std::int64_t Tensor::count() const { return data_->layout.count(); }

bool Tensor::isContiguous() const { return data_->layout.isContiguous(); }

bool Tensor::isReadOnly() const { return data_->buffer.isReadOnly; }

void* Tensor::address() const {
  const Data& own = *data_;
  return own.storage ? own.storage->data() + own.offset * rt::sizeOf(own.layout.dtype)
                     : const_cast<void*>(own.buffer.address);
}

void* Tensor::checkedAddress(DType wanted, bool writes) const {
  if (wanted != dtype())
    throw Error("TypeError", fmt::format("the tensor's elements are {}, not {}", nameOf(dtype()), nameOf(wanted)));
  if (!isContiguous()) throw Error("ValueError", "the tensor is not contiguous; call contiguous() first");
  if (writes && isReadOnly()) throw Error("ValueError", "the tensor is read-only; ask for const elements");
  return address();
}

Tensor Tensor::to(DType wanted) const {
  if (wanted == dtype() && isContiguous()) return *this;
  return api::translatingErrors([&] {
    const rt::Ref<rt::Tensor> made = rt::Tensor::allocate(rt::Layout::contiguous(inner(wanted), data_->layout.sizes));
    rt::copyElements(data_->view(), *made);
    return Tensor(std::make_shared<const Data>(*made));
  });
}

std::string Tensor::toString() const {
  return api::translatingErrors([&] { return rt::describe(*data_->view()); });
}

}  // namespace taper
