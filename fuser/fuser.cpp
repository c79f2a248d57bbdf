#include "fuser/fuser.h"

#include <mutex>

#include "fuser/llvm/backend.h"
#include "fuser/schedule.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::fuser {
namespace {

using Rule = ir::TensorRule::Kind;

constexpr std::size_t kMostConcatenated = 16;
constexpr std::size_t kMostBuffers = 256;

// The work that repays waking another thread.
constexpr std::int64_t kWorkPerThread = 150'000;

thread_local Statistics counts;

bool isSupported(const ir::Value* value) {
  if (const rt::Layout* layout = value->type.layout())
    return layout->count() > 0 && !rt::isComplex(layout->dtype) && !rt::isWideUnsigned(layout->dtype) &&
           (layout->dtype != rt::DType::Float16 || convertsHalves());
  return value->constant() || value->type.is(rt::Tag::Bool) || value->type.is(rt::Tag::Int) ||
         value->type.is(rt::Tag::Float);
}

// A kernel cannot raise, so an integer operand that might make the operator raise has to be a constant that does not.
bool isFreeOfHazards(const ir::Node& node) {
  const ir::Hazard hazard = node.op->tensorRule->hazard;
  if (hazard == ir::Hazard::None || rt::isFloating(node.result()->type.layout()->dtype)) return true;
  const rt::Value* operand = node.operands[1]->constant();
  return operand && operand->asInt() >= (hazard == ir::Hazard::ZeroDivisor ? 1 : 0);
}

// Clang's sanitizer would look for a signature before the entry, and generated code has none.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
void enter(MachineCode::Entry entry, const std::uint64_t* slots, std::int64_t begin, std::int64_t end) {
  entry(slots, begin, end);
}

class CpuKernel final : public ir::GroupKernel {
 public:
  CpuKernel(const ir::Node& group, const Kernel& kernel, std::shared_ptr<const MachineCode> code)
      : code_(std::move(code)) {
    for (const auto& result : group.results) outputs_.push_back(*result->type.layout());
    for (std::size_t index = 0; index < kernel.buffers.size(); ++index) {
      if (kernel.buffers[index].role != Buffer::Role::Temporary) continue;
      temporaries_.emplace_back(index, temporaryBytes_);
      temporaryBytes_ += (kernel.buffers[index].bytes() / rt::Storage::kAlignment + 1) * rt::Storage::kAlignment;
    }
    for (const Nest& nest : kernel.nests) {
      nests_.push_back({code_->entries[nests_.size()], nest.parallelTrips,
                        kWorkPerThread / (nest.work / nest.parallelTrips + 1) + 1});
    }
  }

  bool launch(std::span<const rt::Value> operands, std::span<rt::Value> results) const noexcept override {
    ++counts.launched;
    return rt::guarded([&] {
      std::array<std::uint64_t, kMostBuffers> slots;
      std::uint64_t* slot = slots.data();
      for (const rt::Value& operand : operands)
        *slot++ = operand.is(rt::Tag::Tensor) ? std::bit_cast<std::uint64_t>(operand.as<rt::Tensor>().data())
                                              : operand.bits();
      for (std::size_t index = 0; index < results.size(); ++index) {
        results[index] = rt::Tensor::allocate(outputs_[index]);
        *slot++ = std::bit_cast<std::uint64_t>(results[index].as<rt::Tensor>().data());
      }
      if (temporaries_.empty()) return run(slots.data());
      const rt::Storage scratch = rt::Storage::allocate(temporaryBytes_);
      for (const auto& [index, offset] : temporaries_)
        slots[index] = std::bit_cast<std::uint64_t>(scratch.data() + offset);
      run(slots.data());
    });
  }

 private:
  struct CompiledNest {
    MachineCode::Entry entry;
    std::int64_t trips;
    std::int64_t grain;
  };

  void run(const std::uint64_t* slots) const {
    for (const CompiledNest& nest : nests_) {
      rt::parallelFor(nest.trips, nest.grain,
                      [&](std::int64_t begin, std::int64_t end) { enter(nest.entry, slots, begin, end); });
    }
  }

  std::shared_ptr<const MachineCode> code_;
  std::vector<rt::Layout> outputs_;
  std::vector<std::pair<std::size_t, std::size_t>> temporaries_;  // Each one's buffer, and its offset in the scratch.
  std::size_t temporaryBytes_ = 0;
  std::vector<CompiledNest> nests_;
};

std::optional<Kernel> plan(const ir::Node& group) {
  const auto belongs = [](const auto& node) { return !node->op->tensorRule || canFuse(*node); };
  if (!std::ranges::all_of(group.regions.front().nodes, belongs)) return std::nullopt;
  std::optional<Lowered> lowered = lower(group);
  if (!lowered) return std::nullopt;
  Kernel kernel = schedule(std::move(*lowered), {hostLanes()});
  return kernel.buffers.size() <= kMostBuffers ? std::optional(std::move(kernel)) : std::nullopt;
}

std::shared_ptr<const MachineCode> codeFor(const Kernel& kernel) {
  static std::mutex mutex;
  static std::unordered_map<std::string, std::weak_ptr<const MachineCode>> cache;
  const std::scoped_lock lock(mutex);
  std::erase_if(cache, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const MachineCode>& entry = cache[print(kernel)];
  std::shared_ptr<const MachineCode> code = entry.lock();
  if (!code) {
    entry = code = compileToMachineCode(kernel);
    ++counts.compiled;
  }
  return code;
}

}  // namespace

bool canFuse(const ir::Node& node) {
  if (!node.op->tensorRule || !node.result()->type.layout() || !isSupported(node.result()) ||
      !std::ranges::all_of(node.operands, isSupported))
    return false;
  const auto constantFrom = [&](std::ptrdiff_t first) {
    return std::all_of(node.operands.begin() + first, node.operands.end(), std::mem_fn(&ir::Value::constant));
  };
  const ir::Value& first = *node.operands.front();
  switch (node.op->tensorRule->kind) {
    case Rule::Pointwise: return isFreeOfHazards(node);
    case Rule::Iota: return constantFrom(0);
    case Rule::Concatenate:
      return first.constant() && node.operands.size() <= kMostConcatenated + 1 &&
             std::all_of(node.operands.begin() + 1, node.operands.end(),
                         [](const ir::Value* part) { return part->type.layout(); });
    // A number that varies might not fit a narrower dtype, which raises.
    case Rule::Convert:
      return constantFrom(1) &&
             (first.type.layout() || first.constant() || node.result()->type.layout()->dtype == rt::DType::Float64);
    default: return constantFrom(1);
  }
}

bool isView(const ir::Node& node) { return node.op->has(ir::kViews); }

std::shared_ptr<const ir::GroupKernel> compile(const ir::Node& group) {
  const std::optional<Kernel> kernel = plan(group);
  return kernel ? std::make_shared<CpuKernel>(group, *kernel, codeFor(*kernel)) : nullptr;
}

std::string list(const ir::Node& group, Listing stage) {
  const std::optional<Kernel> kernel = plan(group);
  if (!kernel) return "This group is too irregular to compile.\n";
  return stage == Listing::Loops  ? print(*kernel)
         : stage == Listing::Llvm ? printLlvm(*kernel)
                                  : printAssembly(*kernel);
}

Statistics statistics() { return counts; }

}  // namespace taper::fuser
