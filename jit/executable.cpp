#include "jit/executable.h"

#include "ir/text.h"
#include "jit/replay.h"
#include "jit/tape_segment.h"
#include "runtime/cpu/blocks.h"
#include "runtime/error.h"
#include "runtime/lending.h"

namespace taper::jit {
namespace {

using rt::Tensor;
using rt::Value;

// A `once` is of no use if its results keep being dropped unused, or if it keeps meeting new operands. One region may
// serve many layers, each of which is new to it once.
constexpr std::int64_t kMostWasted = 8;
constexpr std::int64_t kFewestMisses = 4;
constexpr std::int64_t kMostLayers = 256;

// A large model's weights are prepared over a few runs, so that no one call stalls for all of them.
constexpr std::size_t kFewestPackedBytes = std::size_t{16} << 20U;
constexpr int kPackingRuns = 4;

// Of one storage, for a window that slides over it. Each place of the window is another result to keep.
constexpr double kMostCopies = 2;

constexpr std::size_t kMostSimpleSteps = 48;
constexpr std::size_t kMostSimpleBytes = 4096;

double shareOfStorage(const Tensor& view) {
  return static_cast<double>(view.layout.bytes()) / static_cast<double>(view.storage.size());
}

}  // namespace

template <typename Use>
[[gnu::always_inline]] inline bool Executable::withOperands(const Step& step, Use&& use) const {
  return rt::lend(operandsOf(step), [this](Slot slot) -> const Value& { return frame_[slot]; }, use);
}

// Each planned tensor has a Storage of its own, so that kernels see nothing unusual in it.
void Executable::bindArena() {
  std::optional<rt::Storage>& arena = workshop_->arena;
  if (!arena || arena->size() < plan_.bytes)
    arena = rt::Storage::allocate(std::max(plan_.bytes, arena ? arena->size() / 2 * 3 : 0));
  if (arena->identity() == boundArena_) return;
  boundArena_ = nullptr;
  const auto owner = std::make_shared<rt::Storage>(*arena);
  for (std::size_t index = 0; index < planned_.size(); ++index) {
    const auto& [tensor, offset, bytes] = plan_.entries[index];
    frame_[planned_[index]] =
        Tensor::on(rt::Storage::borrow({owner->data() + offset, bytes}, owner), *tensor->type.layout());
  }
  for (const Step& view : plannedViews_) {
    frame_[view.result].clear();
    if (!call(view)) throw rt::takePending();
  }
  boundArena_ = owner->identity();
}

bool Executable::reject(const Step& step, const Value& found) {
  failure_ = {step.node, false, step.isLate};
  if (workshop_ && workshop_->observer) {
    const bool isPlain = !found.isObject() || found.is(rt::Tag::Str) || found.is(rt::Tag::Class);
    failure_.found = found.is(rt::Tag::Tensor)                 ? ir::Type(found.as<Tensor>().layout).toString()
                     : isPlain && step.kind == Step::Kind::Pin ? ir::printConstant(found)
                                                               : std::string(rt::tagName(found.tag()));
  }
  return false;
}

// A tensor that has a place in the arena has to end up there, since its views are already made.
bool Executable::accept(const Step& step, Slot slot, const ir::Type& type, Value value) {
  Value& place = frame_[slot];
  if (type.pattern() && !place.isSame(value) && !type.admits(value)) return reject(step, value);
  if (!type.pattern() || !place.isBound()) return place = std::move(value), true;
  if (!place.isSame(value)) rt::copyElements(value, place.as<Tensor>());
  return true;
}

bool Executable::call(const Step& step) {
  if (!step.hasPattern)
    return withOperands(step, [&](std::span<const Value> operands) {
      Value result;
      return step.op->run(operands, result) && (frame_[step.result] = std::move(result), true);
    });
  const Value& place = frame_[step.result];
  const bool isPlanned = step.isKernel && place.is(rt::Tag::Tensor);
  if (isPlanned) Tensor::offer(&place.as<Tensor>());
  Value result;
  const bool succeeded =
      withOperands(step, [&](std::span<const Value> operands) { return step.op->run(operands, result); });
  if (isPlanned) Tensor::offer(nullptr);
  return succeeded && accept(step, step.result, step.node->result()->type, std::move(result));
}

bool Executable::runRegion(const Step& step, std::span<Value> results) {
  std::unique_ptr<Executable>& inner = details_[step.detail].nodeByNode;
  if (!inner) inner = std::make_unique<Executable>(step.node->regions.front());
  if (withOperands(step, [&](std::span<const Value> operands) { return inner->run(operands, results); })) return true;
  failure_ = {.node = step.node,
              .hasRaised = true,
              .isLate = step.isLate || step.isKernel,
              .isRefusal = inner->failure_.isRefusal};
  return false;
}

bool Executable::launch(const Step& step) {
  const std::size_t count = step.node->results.size();
  if (const fuser::Launcher* kernel = details_[step.detail].compilation->kernel()) {
    ++workshop_->launches;
    return withOperands(step, [&](std::span<const Value> operands) {
      return kernel->launch(operands, {frame_.data() + step.result, count});
    });
  }
  std::vector<Value> results(count);
  bool succeeded = runRegion(step, results);
  for (Slot index = 0; succeeded && index < count; ++index)
    succeeded = accept(step, step.result + index, step.node->results[index]->type, std::move(results[index]));
  return succeeded;
}

bool Executable::replay(const Step& step) {
  return withOperands(step, [&](std::span<const Value> operands) {
    return details_[step.detail].replay->run(operands, {frame_.data() + step.result, step.node->results.size()});
  });
}

bool Executable::isCompiled() const {
  return std::ranges::all_of(details_,
                             [](const Detail& each) { return !each.compilation || each.compilation->isDone(); });
}

std::optional<std::vector<const fuser::Launcher*>> Executable::kernelsIfSimple() const {
  const auto mayRunScript = [](const Step& step) { return step.op->has(ir::kCallsScript) || isTapeSegment(*step.op); };
  if (steps_.size() > kMostSimpleSteps || plan_.bytes > kMostSimpleBytes || rt::isGpuInUse ||
      std::ranges::any_of(steps_, mayRunScript))
    return std::nullopt;
  std::vector<const fuser::Launcher*> kernels;
  for (const Detail& detail : details_) {
    if (!detail.compilation || !kernels.emplace_back(detail.compilation->kernel())) return std::nullopt;
  }
  return kernels;
}

bool Executable::recall(const Step& step) {
  Detail& detail = details_[step.detail];
  const Tensor* shifted = nullptr;
  bool isExposed = false;
  for (std::size_t index = 0; index < step.operandCount; ++index) {
    const auto& source = frame_[operandsOf(step)[index]].as<Tensor>();
    isExposed = isExposed || source.storage.isExposed();
    if (isExposed) break;
    const auto last = std::exchange(detail.derivation.sources[index], {source.storage.stamp(), source.offset});
    if (last.stamp == detail.derivation.sources[index].stamp && last.offset != source.offset) shifted = &source;
  }
  Value& result = frame_[step.result];
  if (std::optional<rt::Storage> kept = isExposed ? std::nullopt : rt::findDerived(detail.derivation)) {
    ++detail.hits;
    result = Tensor::on(std::move(*kept), *step.node->result()->type.layout());
    return true;
  }
  if (workshop_->defersPacking && !step.isLate && deferrals_ + 1 < kPackingRuns &&
      packedBytes_ >= std::max(kFewestPackedBytes, keptBytes_ / kPackingRuns)) {
    ++deferrals_;
    failure_ = {.node = step.node, .isDeferred = true};
    return false;
  }
  // What the interpreter has freed is of other sizes.
  if (detail.misses == 0 && packedBytes_ == 0 && keptBytes_ >= kFewestPackedBytes) rt::Storage::releaseSpare();
  const bool wastes = detail.derivation.recipe->wasted - detail.wastedBefore >= kMostWasted;
  if (++detail.misses > std::max(detail.hits, wastes ? kFewestMisses : kMostLayers)) restless_ = step.node;
  detail.copies = shifted ? detail.copies + shareOfStorage(*shifted) : 0;
  if (detail.copies > kMostCopies) restless_ = step.node;
  if (!runRegion(step, {&result, 1})) return false;
  rt::cuda::DeferredChecks::settle();
  if (isExposed) return true;
  rt::Storage& storage = result.as<Tensor>().storage;
  storage = storage.inHugePages();
  packedBytes_ += storage.size();
  rt::keepDerived(detail.derivation, storage);
  return true;
}

[[gnu::always_inline]] inline bool Executable::perform(const Step& step) {
  const auto first = [&]() -> const Value& { return frame_[operandsOf(step).front()]; };
  switch (step.kind) {
    case Step::Kind::Call: return call(step);
    case Step::Kind::Global: return frame_[step.result] = workshop_->machine.global(step.node->attribute.asInt()), true;
    case Step::Kind::Admit:
      return (step.hasPattern ? step.node->result()->type.admits(first())
                              : ir::Type::ofTags(step.tags).mayBe(first().tag())) ||
             reject(step, first());
    case Step::Kind::Pin: return first().isSame(frame_[operandsOf(step).back()]) || reject(step, first());
    case Step::Kind::Launch: return launch(step);
    case Step::Kind::Replay: return replay(step);
    default: return recall(step);
  }
}

bool Executable::run(std::span<const Value> inputs, std::span<Value> outputs) noexcept {
  interpreter::Observer* const observer = workshop_ ? workshop_->observer : nullptr;
  std::ranges::copy(inputs, frame_.begin());
  failure_.node = nullptr;
  failure_.isRefusal = false;
  packedBytes_ = 0;
  auto step = steps_.begin();
  const rt::cuda::DeferredChecks checks;
  const rt::TapePause pause;
  const bool completed = rt::guarded([&] {
    if (!planned_.empty()) bindArena();
    for (; step != steps_.end(); ++step) {
      const bool isObserved = observer && (step->isKernel || step->kind == Step::Kind::Recall);
      if (isObserved) observer->reach(step->node->span), observer->beginKernel();
      if (!perform(*step)) return;
      if (isObserved) observer->endKernel(*step->node, {frame_.data() + step->result, step->node->results.size()});
      for (const Slot slot : std::span(slots_).subspan(step->firstSlot + step->operandCount, step->releaseCount))
        frame_[slot].clear();
    }
    rt::cuda::DeferredChecks::settleIfOutermost();
  });
  const bool succeeded = completed && step == steps_.end();
  for (std::size_t index = 0; succeeded && index < outputs.size(); ++index) outputs[index] = frame_[outputs_[index]];
  const std::size_t filled = step == steps_.end() ? transients_.size() : step->transientsSoFar;
  for (const Slot slot : std::span(transients_).first(filled)) frame_[slot].clear();
  if (succeeded) return true;
  const bool isRefusal = rt::takePending().kind == rt::ErrorKind::FloatingPointError;
  if (step == steps_.end() && !steps_.empty())
    failure_ = {.node = steps_.back().node, .hasRaised = true, .isLate = true};
  if (!failure_.node && step != steps_.end())
    failure_ = {
        .node = step->node, .hasRaised = true, .isLate = step->isLate || step->isKernel, .isRefusal = isRefusal};
  return false;
}

}  // namespace taper::jit
