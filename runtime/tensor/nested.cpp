#include "runtime/tensor/nested.h"

#include "runtime/cpu/blocks.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/objects.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"

namespace taper::rt {
namespace {

bool isSequence(const Value& value) { return value.is(Tag::List) || value.is(Tag::Tuple); }

// The library's `complex` keeps its real and imaginary parts in its two slots.
bool isComplexNumber(const Value& value) {
  return value.is(Tag::Instance) && classOf(value).name == "complex" && classOf(value).module == "builtins";
}

struct Flattener {
  void add(const Value& data, std::int64_t depth) {
    if (depth == sizes.size()) return addNumber(underlying(data));
    if (!isSequence(data)) raise(ErrorKind::TypeError, "not a sequence");
    const std::vector<Value> items = itemsOf(data);
    if (std::ssize(items) != sizes[depth]) {
      raise(ErrorKind::ValueError, "expected sequence of length {} at dim {} (got {})", sizes[depth], depth,
            items.size());
    }
    for (const Value& each : items) add(each, depth + 1);
  }

  void addNumber(const Value& data) {
    if (data.is(Tag::Tensor) && data.as<Tensor>().layout.count() != 1)
      raise(ErrorKind::ValueError, "only one element tensors can be converted to Python scalars");
    if (!data.is(Tag::Tensor) && !data.isNumber() && !isComplexNumber(data))
      raise(ErrorKind::TypeError, "must be real number, not {}", typeName(data));
    inferred = promote(inferred, data.is(Tag::Tensor) ? data.as<Tensor>().dtype()
                                 : data.isNumber()    ? defaultType(data.tag())
                                                      : promote(mode.defaultFloat, DType::Complex64));
    numbers.push_back(data);
  }

  Dims sizes;
  std::vector<Value> numbers;
  DType inferred = DType::Bool;
};

void store(std::byte* address, DType dtype, const Value& number) {
  if (number.is(Tag::Tensor)) {
    const Ref<Tensor> tensor = movedTo(number.as<Tensor>(), Device::Cpu);
    return withElementType(tensor->dtype(), [&]<typename From>(From) {
      withElementType(
          dtype, [&]<typename To>(To) { *reinterpret_cast<To*>(address) = convert<To>(*tensor->elements<From>()); });
    });
  }
  if (number.isNumber()) {
    if (!isInexact(dtype)) checkFits(number, dtype);
    return storeElement(address, dtype, number);
  }
  if (!isComplex(dtype)) raise(ErrorKind::TypeError, "must be real number, not complex");
  storeElement(address, realType(dtype), number.as<Instance>().slots()[0]);
  storeElement(address + sizeOf(dtype) / 2, realType(dtype), number.as<Instance>().slots()[1]);
}

Value nest(const Layout& layout, const std::byte* address, std::int64_t dimension) {
  if (dimension == layout.rank()) return loadElement(address, layout.dtype);
  Ref<List> list = List::make();
  const std::int64_t step = layout.strides[dimension] * sizeOf(layout.dtype);
  for (std::int64_t index = 0; index < layout.sizes[dimension]; ++index) {
    const Value item = nest(layout, address + index * step, dimension + 1);
    if (index == 0) list->makeRoom(item.tag(), layout.sizes[dimension]);
    list->append(item);
  }
  return list;
}

}  // namespace

Ref<Tensor> tensorFromNested(const Value& data, std::optional<DType> dtype) {
  Flattener flattener;
  for (Value first = data; isSequence(first);) {
    const std::vector<Value> items = itemsOf(first);
    flattener.sizes.append(std::ssize(items));
    checkedCount(flattener.sizes);
    first = items.empty() ? Value() : items.front();
  }
  // Lists that share their rows can stand for more numbers than any memory holds.
  flattener.numbers.reserve(checkedCount(flattener.sizes));
  flattener.add(data, 0);
  const DType type = dtype.value_or(flattener.numbers.empty() ? mode.defaultFloat : flattener.inferred);
  Ref<Tensor> tensor = Tensor::allocate(Layout::contiguous(type, flattener.sizes));
  std::byte* address = tensor->data();
  for (const Value& number : flattener.numbers) store(std::exchange(address, address + sizeOf(type)), type, number);
  return tensor;
}

Value toNested(const Tensor& tensor) { return nest(tensor.layout, tensor.data(), 0); }

void checkFits(const Value& number, DType dtype) {
  dtype = realType(dtype);
  if (dtype == DType::Bool || (dtype == DType::Int64 && number.isIntegral())) return;
  const double value = number.isIntegral() ? static_cast<double>(number.asInt()) : number.asFloat();
  const double limit =
      std::ldexp(1.0, static_cast<int>(8 * sizeOf(dtype)) - (dtype == DType::UInt8 || isWideUnsigned(dtype) ? 0 : 1));
  const auto overflows = [&]<typename T>(T) {
    return std::isfinite(value) && std::isinf(convert<double>(convert<T>(value)));
  };
  if (isFloating(dtype) ? withElementType(dtype, overflows) : !(value >= -limit && value < limit)) {
    raise(ErrorKind::RuntimeError, "value {} cannot be converted to type {} without overflow", repr(number),
          nameOf(dtype));
  }
}

}  // namespace taper::rt
