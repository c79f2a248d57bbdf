#include "ir/placement.h"

#include "ir/tensor_rule.h"
#include "runtime/cpu/blocks.h"
#include "runtime/error.h"
#include "runtime/sequences.h"

namespace taper::ir {
namespace {

using rt::Device;
using rt::Tag;
using rt::Tensor;
using rt::Value;

constexpr auto kPlacements =
    std::to_array<std::pair<std::string_view, Placement>>({{"random.integers", Placement::RealOnGpu},
                                                           {"random.normal", Placement::RealOnGpu},
                                                           {"random.permutation", Placement::RealOnGpu},
                                                           {"random.uniform", Placement::RealOnGpu},
                                                           {"tensor.argsort", Placement::RealOnGpu},
                                                           {"tensor.assign", Placement::Own},
                                                           {"tensor.cat", Placement::AnyOnGpu},
                                                           {"tensor.convert", Placement::Own},
                                                           {"tensor.convolve", Placement::RealOnGpu},
                                                           {"tensor.from_nested", Placement::Own},
                                                           {"tensor.iota", Placement::Own},
                                                           {"tensor.matmul", Placement::InexactOnGpu},
                                                           {"tensor.nonzero", Placement::AnyOnGpu},
                                                           {"tensor.pool_rows", Placement::RealOnGpu},
                                                           {"tensor.put", Placement::RealOnGpu},
                                                           {"tensor.scan", Placement::RealOnGpu},
                                                           {"tensor.search", Placement::RealOnGpu},
                                                           {"tensor.spread", Placement::RealOnGpu},
                                                           {"tensor.suppress", Placement::RealOnGpu},
                                                           {"tensor.take", Placement::AnyOnGpu},
                                                           {"tensor.to_nested", Placement::Own},
                                                           {"tensor.top", Placement::RealOnGpu}});

struct Survey {
  // As in PyTorch, a tensor on the GPU may be combined with a single number on the host, and indexed from the host.
  Survey(const OpDef& op, std::span<const Value> operands) {
    for (const Value& operand : operands) {
      const bool isTuple = operand.is(Tag::Tuple);
      for (const Value& each : isTuple ? operand.as<rt::Tuple>().items() : std::span(&operand, 1)) {
        if (!each.is(Tag::Tensor)) continue;
        const auto& tensor = each.as<Tensor>();
        const bool isFirst = &each == operands.data();
        const bool isScalar = tensor.rank() == 0 && (op.tensorRule ? op.tensorRule->kind == TensorRule::Kind::Pointwise
                                                                   : op.has(kWrites) && !isFirst);
        hasGpu = hasGpu || tensor.isOnGpu();
        hasHost = hasHost || (!tensor.isOnGpu() && !isScalar && !(isTuple && !op.tensorRule));
        const bool isTaken = op.placement == Placement::AnyOnGpu ||
                             (op.placement == Placement::RealOnGpu && !rt::isComplex(tensor.dtype())) ||
                             (op.placement == Placement::InexactOnGpu && rt::isInexact(tensor.dtype()));
        hasKernel = hasKernel && isTaken;
      }
    }
  }

  bool hasGpu = false;
  bool hasHost = false;
  bool hasKernel = true;
};

Value movedTo(const Value& value, Device device) {
  if (value.is(Tag::Tensor)) return rt::movedTo(value.as<Tensor>(), device);
  if (!value.is(Tag::Tuple)) return value;
  std::vector<Value> items = rt::itemsOf(value);
  for (Value& item : items) item = movedTo(item, device);
  return rt::Tuple::make(items, value.as<rt::Tuple>().type);
}

void runThroughHost(const OpDef& op, std::span<const Value> operands, Value& result) {
  std::vector<Value> near;
  for (const Value& operand : operands) near.push_back(movedTo(operand, Device::Cpu));
  // A place that has been offered is for the result itself.
  Tensor::offer(nullptr);
  if (!op.kernel(op, near, result)) throw rt::takePending();
  result = movedTo(result, Device::Cuda);
  if (!op.has(kWrites)) return;
  rt::beginWrite(operands.front().as<Tensor>(), near.front());
  rt::copyElements(near.front(), operands.front().as<Tensor>());
}

}  // namespace

// An operator that is not listed is safe, though slow, before it has a kernel for the GPU.
Placement placementOf(const OpDef& op) {
  const auto* listed = std::ranges::find(kPlacements, op.name(), &decltype(kPlacements)::value_type::first);
  if (listed != kPlacements.end()) return listed->second;
  if (op.computesTensors) return op.tensorRule ? Placement::RealOnGpu : Placement::ThroughHost;
  return op.has(kWrites) && op.signature.find("(target: Tensor") != std::string_view::npos ? Placement::ThroughHost
                                                                                           : Placement::Own;
}

bool OpDef::runPlaced(std::span<const Value> operands, Value& result) const noexcept {
  const Survey survey(*this, operands);
  if (!survey.hasGpu) return kernel(*this, operands, result);
  if (survey.hasHost) {
    return rt::guarded([] {
      rt::raise(rt::ErrorKind::RuntimeError,
                "Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!");
    });
  }
  if (!survey.hasKernel) return rt::guarded([&] { runThroughHost(*this, operands, result); });
  const rt::DeviceScope scope(Device::Cuda);
  return kernel(*this, operands, result);
}

}  // namespace taper::ir
