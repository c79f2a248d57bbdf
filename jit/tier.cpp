#include "jit/tier.h"

#include "fuser/best_effort.h"
#include "jit/inspect/wording.h"
#include "jit/passes/passes.h"
#include "runtime/error.h"
#include "runtime/lending.h"

namespace taper::jit {
namespace {

using interpreter::Address;
using interpreter::Code;
using interpreter::Instruction;
using interpreter::Opcode;

// In the units of rt::tensorWork: about the time that compiling a kernel takes.
constexpr std::int64_t kHot = 4'000'000;

// A function's callers get the first chance, since a region that starts further out covers more. One that may yet be
// part of such a region needs this many times the heat.
constexpr std::int64_t kPatience = 128;

// What a run of a region adds to the heat of its callers, which could save it.
constexpr std::int64_t kRegionWork = 1000;

constexpr int kInstructionsWorthSparing = 80;

constexpr int kMostAttempts = 40;
constexpr int kMostAttemptsInContext = 10;

constexpr int kAttemptsOnErraticSizes = 4;
constexpr std::int64_t kErraticMissesPerSuccess = 8;

// A region can start wherever tensor work might: the instructions that it covers are then never reached.
bool mayStartRegion(const Instruction& instruction) {
  if (instruction.original == Opcode::Call || instruction.original == Opcode::Dynamic) return true;
  return instruction.original == Opcode::Primitive && instruction.node->op->name().starts_with("tensor.") &&
         instruction.node->result()->type.mayBe(rt::Tag::Tensor);
}

bool isInUserLoop(const Code& code, Address address) {
  return !code.function->isLibrary && std::ranges::any_of(code.loops, [&](const interpreter::Hotspot& loop) {
    return loop.head <= address && address <= loop.last;
  });
}

// A lone operator gains nothing, unless it has weights to pack or takes the interpreter long to reach. On the GPU it
// gains a kernel for its own layouts.
bool isWorthCompiling(const Region& region) {
  const auto hasWeights = [](const Region::Operator& each) {
    return each.op->name() == "tensor.matmul" || each.op->name() == "tensor.convolve";
  };
  return rt::isGpuInUse || region.operators.size() > 1 || region.instructions >= kInstructionsWorthSparing ||
         std::ranges::any_of(region.operators, hasWeights);
}

}  // namespace

std::int64_t CompiledTier::threshold() const { return mode_ == Mode::Eager ? 0 : kHot; }

void CompiledTier::prepare(Code& code) {
  for (Address address = 0; address < code.instructions.size(); ++address) {
    if (mayStartRegion(code.instructions[address])) code.setSite(address, true);
  }
}

std::optional<Address> CompiledTier::enter(Code& code, Address address, rt::Value* registers) {
  if (isRunning_ || (inspector_ && !inspector_->allowsRegions())) return std::nullopt;
  HotCode& hot = hot_[&code];
  Site& site = hot.sites[address];
  const bool waits = address > hot.missedFrom && address < hot.missedTo;
  if (!waits) hot.missedTo = 0;
  const auto leaveToInterpreter = [&](Address end) {
    return hot.missedFrom = address, hot.missedTo = end, std::nullopt;
  };
  Address resume = 0;
  if (!site.versions.empty()) {
    const Address usualEnd = site.versions.front().region->resume;
    for (auto next = site.versions.begin(); next != site.versions.end();) {
      const Outcome outcome = run(site, next++, registers, resume);
      if (outcome == Outcome::Ran) return resume;
      if (outcome == Outcome::Interpret) return leaveToInterpreter(usualEnd);
    }
    ++statistics_.fallbacks;
    ++site.misses;
    if (site.attempts < kMostAttempts) leaveToInterpreter(usualEnd);
  } else if (waits) {
    return std::nullopt;
  }
  if (!isDue(code, address, site)) return std::nullopt;
  hot.missedTo = 0;
  if (!tryToAddVersion(code, hot, address, registers)) return std::nullopt;
  const Address end = site.versions.front().region->resume;
  if (run(site, site.versions.begin(), registers, resume) == Outcome::Ran) return resume;
  return leaveToInterpreter(end);
}

// While the tape records, a version serves one set of sizes. If a few have seldom applied, one more would not either.
bool CompiledTier::isErratic(const Site& site) {
  if (!rt::mode.records() || site.versions.empty() ||
      site.versions.front().region->history->attempts < kAttemptsOnErraticSizes)
    return false;
  std::int64_t successes = 0;
  for (const Version& version : site.versions) successes += version.successes;
  return site.misses > kErraticMissesPerSuccess * successes;
}

bool CompiledTier::isDue(Code& code, Address address, Site& site) const {
  if (site.attempts >= kMostAttempts) return false;
  if (mode_ == Mode::Eager) return true;
  if (!std::exchange(site.wasReached, true) || code.heat < site.nextHeat || isErratic(site)) return false;
  if (!site.isInLoop) site.isInLoop = isInUserLoop(code, address);
  return *site.isInLoop || code.heat >= kPatience * kHot || workshop_.machine.isCallerInterpreted();
}

// May drop the version.
CompiledTier::Outcome CompiledTier::run(Site& site, std::list<Version>::iterator version, rt::Value* registers,
                                        Address& resume) {
  const Region& region = *version->region;
  std::array<rt::Value, 8> few;
  const std::size_t count = region.outputs.size();
  std::vector<rt::Value> many(count > few.size() ? count : 0);
  const std::span outputs(many.empty() ? few.data() : many.data(), count);
  Outcome outcome{};
  rt::lend(
      region.inputs, [&](interpreter::Register input) -> const rt::Value& { return registers[input]; },
      [&](std::span<const rt::Value> inputs) { return outcome = execute(site, version, inputs, outputs), true; });
  if (outcome != Outcome::Ran) return outcome;
  for (const interpreter::Register dead : region.released) registers[dead].clear();
  for (std::size_t index = 0; index < region.outputs.size(); ++index)
    registers[region.outputs[index]] = std::move(outputs[index]);
  resume = region.resume;
  reward(site, version);
  return Outcome::Ran;
}

// May drop the version, unless it ran.
CompiledTier::Outcome CompiledTier::execute(Site& site, std::list<Version>::iterator version,
                                            std::span<const rt::Value> inputs, std::span<rt::Value> outputs) {
  const Region& region = *version->region;
  if (inspector_) inspector_->beginRegion(region);
  isRunning_ = true;
  const bool succeeded = version->executable.run(inputs, outputs);
  isRunning_ = false;
  if (inspector_ && !inspector_->endRegion(region, succeeded) && succeeded) return Outcome::Interpret;
  if (!succeeded) {
    const Executable::Failure failure = version->executable.failure();
    if (failure.isDeferred) return Outcome::Interpret;
    if (inspector_ && failure.node && version == site.versions.begin())
      site.lastMiss = describeMiss(*failure.node, failure.found);
    const bool isCostly = failure.isLate || failure.isRefusal;
    if (inspector_ && failure.isRefusal)
      site.lastMiss = region.liberty == Liberty::Winograd
                          ? "its numbers do not suit Winograd's method, or are not finite"
                          : "its weights are not finite";
    // Failing after kernels have run has to be rare.
    if (isCostly && ++version->lateFailures > 2 + version->successes / 8) {
      if (failure.isRefusal)
        region.history->liberty = region.liberty == Liberty::Winograd ? Liberty::Packing : Liberty::None;
      site.versions.erase(version);
    }
    return isCostly && failure.hasRaised ? Outcome::Interpret : Outcome::Missed;
  }
  return Outcome::Ran;
}

// May drop the version.
void CompiledTier::reward(Site& site, std::list<Version>::iterator version) {
  rt::tensorWork += kRegionWork;
  ++version->successes;
  site.versions.splice(site.versions.begin(), site.versions, version);
  if (!version->executable.restlessNode()) return;
  fuser::bestEffort(verify_, [&] {
    if (distrust(site, *version)) site.versions.erase(version);
  });
}

class CompiledTier::SiteShortcut final : public Shortcut {
 public:
  SiteShortcut(CompiledTier& tier, Site& site) : tier_(tier), site_(site) {
    const Version& latest = site.versions.front();
    inputs = latest.region->inputs;
    outputs = latest.region->outputs;
    resume = latest.region->resume;
    launches = &tier.workshop_.launches;
    awaitsKernels = !latest.executable.isCompiled();
    if (auto found = latest.executable.kernelsIfSimple()) region = latest.region, kernels = std::move(*found);
  }

  bool run(const rt::Value* given, rt::Value* results) noexcept override {
    for (auto next = site_.versions.begin(); !tier_.isRunning_ && next != site_.versions.end();) {
      const auto version = next++;
      const Region& own = *version->region;
      if (own.resume != resume || own.inputs != inputs || own.outputs != outputs) continue;
      const Outcome outcome = tier_.execute(site_, version, {given, inputs.size()}, {results, outputs.size()});
      if (outcome == Outcome::Ran) tier_.reward(site_, version);
      if (outcome != Outcome::Missed) return outcome == Outcome::Ran;
    }
    return false;
  }

 private:
  CompiledTier& tier_;
  Site& site_;
};

const CompiledTier::Site* CompiledTier::find(const Code& code, Address address) const {
  const auto hot = hot_.find(&code);
  return hot == hot_.end() || !hot->second.sites.contains(address) ? nullptr : &hot->second.sites.at(address);
}

std::shared_ptr<Shortcut> CompiledTier::shortcutAt(const Code& code, Address address) {
  const Site* site = find(code, address);
  return site && !site->versions.empty() ? std::make_shared<SiteShortcut>(*this, hot_[&code].sites[address]) : nullptr;
}

bool CompiledTier::hasReached(const Code& code, Address address) const { return find(code, address) != nullptr; }

bool CompiledTier::isUndecided(const Code& code, Address address) const {
  const Site* site = find(code, address);
  return site && code.instructions[address].opcode == Opcode::Site && site->attempts < kMostAttempts;
}

// Blames the operands of a `once` that is of no use: its parameters only if it has no others.
bool CompiledTier::distrust(Site& site, const Version& version) const {
  const ir::Node& once = *version.executable.restlessNode();
  const Region& region = *version.region;
  for (const bool blamesParameters : {false, true}) {
    bool hasBlamed = false;
    const std::function<void(const ir::Node&)> blame = [&](const ir::Node& node) {
      for (const ir::Value* operand : node.operands) {
        if (operand->node && operand->node->form() == ir::Form::Once) {
          blame(*operand->node);
        } else if (blamesParameters || operand->type.layout()->tracking < rt::Tracking::Parameter) {
          region.history->restless.insert(region.paths.at(operand));
          hasBlamed = true;
        }
      }
    };
    blame(once);
    if (!hasBlamed) continue;
    if (inspector_) site.lastMiss = describeMiss(once, "");
    site.nextHeat = 0;
    return true;
  }
  return false;
}

bool CompiledTier::tryToAddVersion(Code& code, HotCode& hot, Address address, const rt::Value* registers) {
  if (inspector_) inspector_->beginCompiling();
  bool isAdded = false;
  if (!fuser::bestEffort(verify_ || mode_ == Mode::Eager,
                         [&] { isAdded = addVersion(code, hot, address, registers); })) {
    rt::takePending();
    hot.sites[address].attempts = kMostAttempts;
  }
  if (inspector_) inspector_->endCompiling();
  return isAdded;
}

bool CompiledTier::addVersion(Code& code, HotCode& hot, Address address, const rt::Value* registers) {
  if (hot.live.empty()) hot.live = interpreter::liveRegisters(code);
  Site& site = hot.sites[address];
  const lang::Span place = code.function->isLibrary ? lang::Span() : code.instructions[address].node->span;
  auto [region, passed, obstacle] = specialise(workshop_.machine, {code, hot.live, registers, address}, site.histories);
  // Each further version has to be earned by twice as much interpreted work, which bounds the time spent compiling.
  const int attempts = region ? region->history->attempts : site.attempts + 1;
  site.nextHeat = code.heat + (threshold() << std::min(attempts - 1, kMostAttemptsInContext));
  site.attempts = attempts >= kMostAttemptsInContext && mode_ != Mode::Eager ? kMostAttempts : site.attempts + 1;
  // A region that is all of a call from the host spares every frame of it.
  const bool isWholeCall = code.function->isLibrary && !workshop_.machine.calls.innermost->caller;
  if (!region || (mode_ != Mode::Eager && !isWholeCall && !isWorthCompiling(*region))) {
    if (inspector_) inspector_->declined(place, obstacle, region != nullptr);
    // A region from any of the instructions passed would be a part of this one. Earlier versions may still be of use.
    passed.push_back(address);
    for (const Address each : passed) {
      if (code.instructions[each].opcode == Opcode::Site && hot.sites[each].versions.empty()) code.setSite(each, false);
    }
    return false;
  }
  region->liberty = region->history->liberty;
  optimiseRegion(region->function, verify_, region->liberty);
  // An inspector has to see each kernel.
  if (rt::isGpuInUse && !inspector_)
    runPasses(region->function, std::to_array<std::string_view>({"form-replays"}), verify_);
  ++statistics_.regions;
  if (inspector_) inspector_->compiled(place, *region, obstacle, site.lastMiss);
  site.versions.emplace_front(std::move(region), workshop_);
  return true;
}

Statistics CompiledTier::statistics() const {
  const fuser::Compiler::Statistics& compiler = workshop_.compiler.statistics();
  return {statistics_.regions, compiler.kernels,      compiler.fromDisk,
          workshop_.launches,  statistics_.fallbacks, workshop_.replays};
}

}  // namespace taper::jit
