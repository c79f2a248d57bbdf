#include "ir/ops/pointwise.h"

#include "ir/cuda_text.h"
#include "runtime/error.h"

namespace taper::ir {
namespace {

using rt::Tensor;
using rt::Value;

void checkHazard(Hazard hazard, const Value& operand) {
  const auto check = [&](std::int64_t number) {
    if (hazard == Hazard::ZeroDivisor && number == 0) rt::raise(rt::ErrorKind::RuntimeError, "ZeroDivisionError");
    if (hazard == Hazard::NegativeExponent && number < 0) {
      rt::raise(rt::ErrorKind::RuntimeError, "Integers to negative integer powers are not allowed.");
    }
  };
  if (!operand.is(rt::Tag::Tensor)) return check(operand.asInt());
  const auto& tensor = operand.as<Tensor>();
  if (rt::AbstractScope::isActive() || hazard == Hazard::NegativeExponent) return;
  const rt::Ref<Tensor> numbers = Tensor::allocate(rt::Layout::contiguous(rt::DType::Int64, tensor.layout.sizes));
  rt::copyElements(operand, *numbers);
  std::for_each_n(reinterpret_cast<const std::int64_t*>(numbers->data()), numbers->layout.count(), check);
}

Value runPointwise(const OpDef& op, std::span<const Value> operands) {
  const TensorRule& rule = *op.tensorRule;
  const std::size_t arity = operands.size();
  std::array<rt::Promotable, rt::kMostBlockInputs> kinds{};
  rt::Dims sizes;
  for (std::size_t index = 0; index < arity; ++index) {
    kinds[index] = rt::promotable(operands[index]);
    if (operands[index].is(rt::Tag::Tensor)) sizes = rt::broadcast(sizes, operands[index].as<Tensor>().layout.sizes);
  }
  const PointwiseTypes types(op.name(), rule, {kinds.data(), arity});
  if (rule.hazard != Hazard::None && !rt::isInexact(types.compute)) checkHazard(rule.hazard, operands[1]);

  std::array<rt::Dims, rt::kMostBlockInputs> strides;
  bool allContiguous = true;
  for (std::size_t index = 0; index < arity; ++index) {
    const bool isTensor = operands[index].is(rt::Tag::Tensor);
    strides[index] =
        isTensor ? rt::broadcastStrides(operands[index].as<Tensor>().layout, sizes) : rt::Dims::filled(sizes.size(), 0);
    allContiguous = allContiguous && (!isTensor || operands[index].as<Tensor>().layout.isContiguous());
  }
  rt::Ref<Tensor> output = Tensor::result(
      allContiguous ? rt::Layout::contiguous(types.result, sizes)
                    : rt::Layout::dense(types.result, sizes, rt::memoryOrder(sizes, {strides.data(), arity})));
  if (output->isAbstract()) return output;
  if (output->isOnGpu()) {
    std::array<rt::cuda::MapOperand, rt::kMostBlockInputs> given;
    for (std::size_t index = 0; index < arity; ++index) given[index] = {operands[index], types.roundedTo[index]};
    rt::cuda::map(cuda::formulaOf(rule, types.compute), {given.data(), arity}, *output);
    return output;
  }

  std::array<rt::BlockInput, rt::kMostBlockInputs> inputs{};
  std::array<std::uint64_t, rt::kMostBlockInputs> numbers{};
  for (std::size_t index = 0; index < arity; ++index) {
    numbers[index] = operands[index].bits();
    inputs[index] =
        operands[index].is(rt::Tag::Tensor)
            ? rt::BlockInput{operands[index].as<Tensor>().data(), kinds[index].dtype, types.roundedTo[index]}
            : rt::BlockInput{reinterpret_cast<std::byte*>(&numbers[index]), rt::exactType(operands[index].tag()),
                             types.roundedTo[index]};
  }
  const rt::DType computed = rule.promotion == Promotion::Compare ? rt::DType::Bool : types.compute;
  rt::mapBlocks({rule.in(types.compute).map, types.compute, computed}, {inputs.data(), arity}, {strides.data(), arity},
                *output);
  return output;
}

bool pointwiseKernel(const OpDef& op, std::span<const Value> operands, Value& result) noexcept {
  return rt::guarded([&] { result = runPointwise(op, operands); });
}

}  // namespace

void addPointwise(Registry& ops, std::string_view name, std::size_t arity, const TensorRule& rule) {
  static std::deque<std::string> signatures;
  std::string& signature = signatures.emplace_back(name).append("(");
  for (std::size_t index = 0; index < arity; ++index) {
    signature.append(index == 0 ? "" : ", ")
        .append(1, static_cast<char>('a' + index))
        .append(arity == 1 ? ": Tensor" : ": Tensor | int | float");
  }
  ops.add({signature.append(") -> Tensor"), kRaises | kReads | kAllocates, pointwiseKernel, &rule});
}

}  // namespace taper::ir
