#include "fuser/launcher.h"

#include <set>

#include "runtime/error.h"

namespace taper::fuser {

Launcher::Launcher(const Outline& outline, const Kernel& kernel)
    : device_(outline.device()), bufferCount_(kernel.buffers.size()), starts_(outline.starts) {
  const Symbols& symbols = kernel.symbols;
  std::set<std::int64_t> read;
  for (const Outline::Reading& each : outline.readings)
    readings_.push_back(
        {each, symbols.factorise(each.number), symbols.areIn(each.number) && read.insert(each.number).second});
  for (const ir::Value* result : outline.region.terminator().operands) {
    Output& output = outputs_.emplace_back(Output{*result->type.layout()});
    for (std::int64_t dimension = 0; symbols.areIn(output.layout.count()) && dimension < output.layout.rank();
         ++dimension) {
      output.sizes.push_back(symbols.factorise(output.layout.sizes[dimension]));
      output.strides.push_back(symbols.factorise(output.layout.strides[dimension]));
    }
  }
  for (std::size_t index = 0; index < kernel.buffers.size(); ++index) {
    const Buffer& buffer = kernel.buffers[index];
    if (buffer.role == Buffer::Role::Temporary)
      temporaries_.push_back({index, symbols.factorise(buffer.count), rt::sizeOf(buffer.dtype)});
  }
}

void Launcher::readSymbols(std::span<const rt::Value> operands, std::uint64_t* values) const {
  for (const auto& [place, expected, isFirst] : readings_) {
    const rt::Layout& layout = operands[place.operand].as<rt::Tensor>().layout;
    const std::int64_t number = (place.isStride ? layout.strides : layout.sizes)[place.dimension];
    if (isFirst) values[expected.symbols.front()] = number;
    if (number != expected.valueFor(values))
      rt::raise(rt::ErrorKind::RuntimeError, "the sizes of the tensors do not match");
  }
}

rt::Ref<rt::Tensor> Launcher::allocate(const Output& output, const std::uint64_t* values) {
  if (output.sizes.empty()) return rt::Tensor::allocate(output.layout);
  rt::Layout layout = output.layout;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension)
    layout.sizes[dimension] = output.sizes[dimension].valueFor(values);
  rt::checkedCount(layout.sizes);
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension)
    layout.strides[dimension] = output.strides[dimension].valueFor(values);
  return rt::Tensor::allocate(layout);
}

std::optional<rt::Storage> Launcher::placeTemporaries(std::uint64_t* slots) const {
  if (temporaries_.empty()) return std::nullopt;
  std::size_t bytes = 0;
  for (const auto& [buffer, count, elementSize] : temporaries_) {
    slots[buffer] = bytes;
    bytes +=
        (count.valueFor(slots + bufferCount_) * elementSize / rt::Storage::kAlignment + 1) * rt::Storage::kAlignment;
  }
  rt::Storage scratch = rt::Storage::allocate(bytes, device_);
  for (const Temporary& temporary : temporaries_)
    slots[temporary.buffer] += std::bit_cast<std::uint64_t>(scratch.data());
  return scratch;
}

bool Launcher::launch(std::span<const rt::Value> operands, std::span<rt::Value> results) const noexcept {
  return rt::guarded([&] {
    std::array<std::uint64_t, kMostSlots> slots;
    std::uint64_t* const values = slots.data() + bufferCount_;
    readSymbols(operands, values);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const rt::Value& operand = operands[index];
      slots[index] = operand.is(rt::Tag::Tensor)
                         ? std::bit_cast<std::uint64_t>(operand.as<rt::Tensor>().address() + starts_[index])
                         : operand.bits();
    }
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (!results[index].isBound()) results[index] = allocate(outputs_[index], values);
      slots[operands.size() + index] = std::bit_cast<std::uint64_t>(results[index].as<rt::Tensor>().address());
    }
    const std::optional<rt::Storage> scratch = placeTemporaries(slots.data());
    run(operands, slots.data(), values);
  });
}

}  // namespace taper::fuser
