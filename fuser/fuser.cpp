#include "fuser/fuser.h"

#include "fuser/cuda/emit.h"
#include "fuser/llvm/backend.h"
#include "fuser/schedule.h"
#include "runtime/cuda/programs.h"

namespace taper::fuser {
namespace {

using Rule = ir::TensorRule::Kind;

constexpr std::size_t kMostConcatenated = 16;

std::string_view refusalOf(const ir::Value& value) {
  const rt::Layout* pattern = value.type.pattern();
  if (!pattern) {
    const bool isNumber = value.type.is(rt::Tag::Bool) || value.type.is(rt::Tag::Int) || value.type.is(rt::Tag::Float);
    return value.constant() || isNumber ? "" : "its sizes are worked out as it runs";
  }
  if (std::ranges::count(pattern->sizes, 0) != 0) return "a tensor is empty";
  if (rt::isComplex(pattern->dtype) || rt::isWideUnsigned(pattern->dtype))
    return "kernels are not generated for its dtype";
  return pattern->dtype != rt::DType::Float16 || pattern->device != rt::Device::Cpu || convertsHalves()
             ? ""
             : "this processor does not convert float16";
}

// A kernel cannot raise, so an integer operand that might make the operator raise has to be a constant that does not.
bool isFreeOfHazards(const ir::Node& node) {
  const ir::Hazard hazard = node.op->tensorRule->hazard;
  if (hazard == ir::Hazard::None || rt::isFloating(node.result()->type.pattern()->dtype)) return true;
  const rt::Value* operand = node.operands[1]->constant();
  return operand && operand->asInt() >= (hazard == ir::Hazard::ZeroDivisor ? 1 : 0);
}

bool hasFixedIndices(const ir::Node& node) {
  const auto constantFrom = [&](std::ptrdiff_t first) {
    return std::all_of(node.operands.begin() + first, node.operands.end(), std::mem_fn(&ir::Value::constant));
  };
  switch (node.op->tensorRule->kind) {
    case Rule::Pointwise: return true;
    case Rule::Reduction: return constantFrom(1);
    case Rule::Convert: return constantFrom(1) && (!varies(node) || node.operands[2]->constant()->is(rt::Tag::None));
    case Rule::Restride: return constantFrom(1) && !varies(node);
    case Rule::Iota: return constantFrom(0) && !varies(node);
    default:
      return node.operands.front()->constant() && !varies(node) &&
             std::all_of(node.operands.begin() + 1, node.operands.end(),
                         [](const ir::Value* part) { return part->type.layout(); });
  }
}

std::optional<Kernel> kernelOf(const ir::Node& group) {
  const std::optional<Outline> outline = outlineOf(group);
  return outline ? plan(*outline, {hostLanes()}) : std::nullopt;
}

}  // namespace

std::string_view refusalOf(const ir::Node& node) {
  if (!node.op->tensorRule) return "it has a kernel of its own";
  if (!node.result()->type.pattern()) return "its layout is not known";
  if (const std::string_view refusal = refusalOf(*node.result()); !refusal.empty()) return refusal;
  for (const ir::Value* operand : node.operands) {
    if (const std::string_view refusal = refusalOf(*operand); !refusal.empty()) return refusal;
    if (operand->type.pattern() && operand->type.pattern()->device != node.result()->type.pattern()->device)
      return "an operand is on another device";
  }
  if (!hasFixedIndices(node)) return "its sizes or indices vary";
  const ir::Value& first = *node.operands.front();
  switch (node.op->tensorRule->kind) {
    case Rule::Pointwise: return isFreeOfHazards(node) ? "" : "an integer divisor or exponent has to be checked";
    case Rule::Concatenate: return node.operands.size() <= kMostConcatenated + 1 ? "" : "it has too many parts";
    case Rule::Convert:
      return first.type.pattern() || first.constant() || node.result()->type.pattern()->dtype == rt::DType::Float64
                 ? ""
                 : "a number that varies has to be checked against the dtype";
    default: return "";
  }
}

bool isView(const ir::Node& node) { return node.op->has(ir::kViews); }

bool varies(const ir::Node& node) {
  return node.result()->type.varies() || std::ranges::any_of(node.operands, &ir::Type::varies, &ir::Value::type);
}

bool isRegular(const ir::Node& group) { return kernelOf(group).has_value(); }

std::string list(const ir::Node& group, Listing stage) {
  constexpr const char* kIrregular = "This group is too irregular to compile.\n";
  if (stage >= Listing::Cuda) {
    const std::optional<Outline> outline = outlineOf(group);
    const std::optional<cuda::Plan> mapped = outline ? cuda::plan(*outline) : std::nullopt;
    if (!mapped) return kIrregular;
    return stage == Listing::Cuda ? cuda::emit(*mapped) : rt::cuda::compileToPtx(cuda::emit(*mapped));
  }
  const std::optional<Kernel> kernel = kernelOf(group);
  if (!kernel) return kIrregular;
  return stage == Listing::Loops  ? print(*kernel)
         : stage == Listing::Llvm ? printLlvm(*kernel)
                                  : printAssembly(*kernel);
}

}  // namespace taper::fuser
