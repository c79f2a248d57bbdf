#include "jit/native/tier.h"

#include "fuser/best_effort.h"
#include "jit/native/plan.h"
#include "runtime/error.h"

namespace taper::jit::native {
namespace {

using interpreter::Hotspot;
using interpreter::Machine;
using interpreter::Resumption;
using interpreter::Returned;

// In interpreted instructions. Compiling takes some ten times as long, but on another thread.
constexpr std::int64_t kHot = 1'500'000;
constexpr std::int64_t kEagerlyHot = 300;
constexpr std::int64_t kEagerlyHotInLibrary = 50'000;
constexpr std::int64_t kLoopEntryWeight = 2000;  // That it adds to its function, whose own code would save it.
constexpr std::int64_t kBetweenPolls = 20'000;

// Each version may miss twice as often as the last, which bounds the time spent compiling.
constexpr std::int64_t kFirstMisses = 16;
constexpr int kMostDoublings = 40;
constexpr int kVersionsWithDoubtedRegions = 3;

// Tensor work counts as slight below this share of the instructions.
constexpr std::int64_t kInstructionsPerWork = 8;

// Clang's sanitizer would look for a signature before the entry, and generated code has none.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
std::int32_t enter(const Compiled& loop) {
  return std::bit_cast<Compiled::LoopEntry>(loop.entry)();
}

#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
Returned enterTwin(const rt::Value* arguments, Code* code) noexcept {
  Code* const first = static_cast<Code*>(code->calls.unit);
  return first->entry(arguments, first);
}

}  // namespace

Tier::~Tier() {
  gate_->close();
  if (endsProcess_) std::ignore = worker_.release();
}

std::int64_t Tier::threshold(const Code& code) const {
  return mode_ != Mode::Eager ? kHot : code.function->isLibrary ? kEagerlyHotInLibrary : kEagerlyHot;
}

Tier::Spot& Tier::spotOf(Hotspot& hotspot) {
  if (!hotspot.unit) hotspot.unit = &spots_.emplace_back(Spot{&hotspot});
  return *static_cast<Spot*>(hotspot.unit);
}

void Tier::start(Spot& spot, Code& code, rt::Value* registers) {
  Hotspot& hotspot = *spot.hotspot;
  hotspot.countdown = INT64_MAX;
  // The tensor tier does better with such a function, by making it a part of its caller's region.
  if (!registers && code.heat > 0) return;
  std::unique_ptr<Unit> unit = plan({code, twins_, registers ? &hotspot : nullptr, spot.dissolves ? registers : nullptr,
                                     spot.versions < kVersionsWithDoubtedRegions},
                                    surveys_, regions_);
  if (!unit || unit->nodes.front().kind == Node::Kind::Exit) return;
  const std::int64_t work = code.heat - std::exchange(spot.heatBefore, code.heat);
  if (unit->awaitsRegions && work > threshold(code) / kInstructionsPerWork)
    return void(hotspot.countdown = std::max(threshold(code), kBetweenPolls));

  holdSlots(*unit);
  auto words = std::make_unique<std::uint64_t[]>(2 * unit->slots.size());
  Compiled& compiled =
      compiled_.emplace_back(this, finish, std::move(unit), std::move(words),
                             (mode_ == Mode::Eager ? 1 : kFirstMisses) << std::min(spot.versions++, kMostDoublings));
  spot.latest = &compiled;
  worker_->post([&compiled, gate = gate_, isEager = mode_ == Mode::Eager] {
    fuser::bestEffort(isEager, [&] { compile(compiled, isEager, *gate); });
    gate->ifOpen([&] { compiled.isDone.store(true, std::memory_order_release); });
  });
}

bool Tier::isReady(Spot& spot, Code& code, rt::Value* registers) {
  if (!spot.latest) fuser::bestEffort(mode_ == Mode::Eager, [&] { start(spot, code, registers); });
  if (!spot.latest) return false;
  const bool isDone = spot.latest->isDone.load(std::memory_order_acquire);
  spot.isInUse = isDone && spot.latest->entry;
  spot.hotspot->countdown = spot.isInUse ? -1 : isDone ? INT64_MAX : kBetweenPolls;
  statistics_.units += spot.isInUse ? 1 : 0;
  return spot.isInUse;
}

void Tier::offerFunction(Code& code) {
  if (Code& first = twins_.firstOf(code); &first != &code && !code.calls.unit) {
    code.calls.unit = &first;
    code.entry = enterTwin;
    code.isNative = true;
    return;
  }
  Spot& spot = spotOf(code.calls);
  code.isNative = isReady(spot, code, nullptr);
  if (code.isNative) code.entry = std::bit_cast<interpreter::Entry>(spot.latest->entry);
}

std::optional<Resumption> Tier::offerLoop(Code& code, Hotspot& loop, rt::Value* registers) {
  if (!loop.unit && code.heat == 0 && (code.function->isLibrary || code.function->isGenerator))
    code.machine->hastenCaller();
  code.machine->yieldArguments();
  if (!loop.unit && !fuser::bestEffort(true, [&] { spotOf(loop); })) return std::nullopt;
  Spot& spot = spotOf(loop);
  if (!spot.isInUse && !isReady(spot, code, registers)) return std::nullopt;
  Compiled& compiled = *spot.latest;
  code.calls.countdown -= kLoopEntryWeight;
  if (Husks husks; handIn(*compiled.unit, registers, compiled.buffer(), husks))
    return exit(compiled, enter(compiled), registers, std::move(husks));
  spot.dissolves = false;
  miss(compiled);
  return std::nullopt;
}

void Tier::miss(Compiled& compiled) {
  if (--compiled.missesLeft != 0) return;
  Code& code = compiled.unit->code();
  Spot& spot = *static_cast<Spot*>((compiled.unit->loop ? *compiled.unit->loop : code.calls).unit);
  spot.latest = nullptr;
  spot.isInUse = false;
  // The interpreter meanwhile meets whatever else has changed.
  spot.hotspot->countdown = std::min(threshold(code), kBetweenPolls);
  if (compiled.unit->loop) return;
  code.isNative = false;
  code.entry = Machine::interpret;
}

Resumption Tier::exit(Compiled& compiled, std::int32_t cause, rt::Value* registers, Husks husks) {
  const auto& [resume, doubted, doubt, raises] = compiled.causes[cause];
  if (doubted && !raises) rt::takePending();
  if (doubt != 0) doubted->doubts |= doubt, miss(compiled);
  statistics_.exits += doubted ? 1 : 0;
  Resumption from =
      handOut(*compiled.unit, compiled.unit->nodes[resume], compiled.buffer(), registers, std::move(husks));
  Resumption* innermost = &from;
  while (innermost->inner) innermost = &innermost->inner->from;
  innermost->raises = raises;
  return from;
}

Returned Tier::finish(Compiled* compiled, std::int32_t cause) noexcept {
  Code& code = compiled->unit->code();
  std::vector<rt::Value> registers;
  Resumption from;
  const bool isRebuilt = rt::guarded([&] {
    registers.resize(code.frameSize);
    from = compiled->tier->exit(*compiled, cause, registers.data(), {});
  });
  return isRebuilt ? code.machine->finishCall(code, registers, from) : Returned{0, Returned::kRaised};
}

}  // namespace taper::jit::native
