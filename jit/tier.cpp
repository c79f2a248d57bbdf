#include "jit/tier.h"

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

// A region can start wherever tensor work might: the instructions that it covers are then never reached.
bool mayStartRegion(const Instruction& instruction) {
  if (instruction.original == Opcode::Call || instruction.original == Opcode::Dynamic) return true;
  return instruction.original == Opcode::Primitive && instruction.node->op->name().starts_with("tensor.") &&
         instruction.node->result()->type.mayBe(rt::Tag::Tensor);
}

void retire(Instruction& site) { site.opcode = site.original; }

bool isInUserLoop(const Code& code, Address address) {
  return !code.function->isLibrary &&
         std::any_of(code.instructions.begin() + address, code.instructions.end(), [&](const Instruction& later) {
           return later.original == Opcode::Repeat && later.target <= address;
         });
}

bool restatesProducts(const ir::Node& node) {
  return node.form() == ir::Form::Once || node.op->name() == "tensor.convolve_packed";
}

// A lone operator gains nothing, unless it has weights to pack or takes the interpreter long to reach.
bool isWorthCompiling(const Region& region) {
  const auto hasWeights = [](const Region::Operator& each) {
    return each.op->name() == "tensor.matmul" || each.op->name() == "tensor.convolve";
  };
  return region.operators.size() > 1 || region.instructions >= kInstructionsWorthSparing ||
         std::ranges::any_of(region.operators, hasWeights);
}

}  // namespace

std::int64_t CompiledTier::threshold() const { return mode_ == Mode::Eager ? 0 : kHot; }

void CompiledTier::prepare(Code& code) {
  for (Instruction& instruction : code.instructions) {
    if (mayStartRegion(instruction)) instruction.opcode = Opcode::Site;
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
    if (site.attempts < kMostAttempts) leaveToInterpreter(usualEnd);
  } else if (waits) {
    return std::nullopt;
  }
  if (!isDue(code, address, site)) return std::nullopt;
  hot.missedTo = 0;
  if (inspector_) inspector_->beginCompiling();
  const bool added = addVersion(code, hot, address, registers);
  if (inspector_) inspector_->endCompiling();
  if (!added) return std::nullopt;
  const Address end = site.versions.front().region->resume;
  if (run(site, site.versions.begin(), registers, resume) == Outcome::Ran) return resume;
  return leaveToInterpreter(end);
}

bool CompiledTier::isDue(Code& code, Address address, Site& site) const {
  if (site.attempts >= kMostAttempts) return false;
  if (mode_ == Mode::Eager) return true;
  if (!std::exchange(site.wasReached, true) || code.heat < site.nextHeat) return false;
  if (!site.isInLoop) site.isInLoop = isInUserLoop(code, address);
  return *site.isInLoop || code.heat >= kPatience * kHot || workshop_.machine.isCallerInterpreted();
}

// May drop the version.
CompiledTier::Outcome CompiledTier::run(Site& site, std::list<Version>::iterator version, rt::Value* registers,
                                        Address& resume) {
  const Region& region = *version->region;
  std::array<rt::Value, 8> few;
  const std::size_t count = region.function.body.terminator().operands.size();
  std::vector<rt::Value> many(count > few.size() ? count : 0);
  const std::span outputs(many.empty() ? few.data() : many.data(), count);
  if (inspector_) inspector_->beginRegion(region);
  const bool succeeded = rt::lend(
      region.inputs, [&](interpreter::Register input) -> const rt::Value& { return registers[input]; },
      [&](std::span<const rt::Value> inputs) {
        isRunning_ = true;
        const bool completed = version->executable.run(inputs, outputs);
        isRunning_ = false;
        return completed;
      });
  if (inspector_ && !inspector_->endRegion(region, succeeded) && succeeded) return Outcome::Interpret;
  if (!succeeded) {
    const Executable::Failure failure = version->executable.failure();
    if (failure.isDeferred) return Outcome::Interpret;
    if (inspector_ && failure.node && version == site.versions.begin())
      site.lastMiss = describeMiss(*failure.node, failure.found);
    const bool hasRefused = failure.hasRaised && region.liberty != Liberty::None && restatesProducts(*failure.node);
    const bool isCostly = failure.isLate || hasRefused;
    if (inspector_ && hasRefused)
      site.lastMiss = region.liberty == Liberty::Winograd
                          ? "its numbers do not suit Winograd's method, or are not finite"
                          : "its weights are not finite";
    // Failing after kernels have run has to be rare.
    if (isCostly && ++version->lateFailures > 2 + version->successes / 8) {
      if (hasRefused) region.history->liberty = region.liberty == Liberty::Winograd ? Liberty::Packing : Liberty::None;
      site.versions.erase(version);
    }
    return isCostly && failure.hasRaised ? Outcome::Interpret : Outcome::Missed;
  }
  for (const interpreter::Register dead : region.released) registers[dead].clear();
  for (std::size_t index = 0; index < region.outputs.size(); ++index)
    registers[region.outputs[index]] = std::move(outputs[index]);
  resume = region.resume;
  rt::tensorWork += kRegionWork;
  ++version->successes;
  site.versions.splice(site.versions.begin(), site.versions, version);
  if (version->executable.restlessNode() && distrust(site, *version)) site.versions.erase(version);
  return Outcome::Ran;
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

bool CompiledTier::addVersion(Code& code, HotCode& hot, Address address, const rt::Value* registers) {
  if (hot.live.empty()) hot.live = interpreter::liveRegisters(code);
  Site& site = hot.sites[address];
  const lang::Span place = code.function->isLibrary ? lang::Span() : code.instructions[address].node->span;
  auto [region, passed, obstacle] = specialise(workshop_.machine, {code, hot.live, registers, address}, site.histories);
  // Each further version has to be earned by twice as much interpreted work, which bounds the time spent compiling.
  const int attempts = region ? region->history->attempts : site.attempts + 1;
  site.nextHeat = code.heat + (threshold() << std::min(attempts - 1, kMostAttemptsInContext));
  site.attempts = attempts >= kMostAttemptsInContext && mode_ != Mode::Eager ? kMostAttempts : site.attempts + 1;
  if (!region || (mode_ != Mode::Eager && !isWorthCompiling(*region))) {
    if (inspector_) inspector_->declined(place, obstacle, region != nullptr);
    // A region from any of the instructions passed would be a part of this one. Earlier versions may still be of use.
    passed.push_back(address);
    for (const Address each : passed) {
      if (code.instructions[each].opcode == Opcode::Site && hot.sites[each].versions.empty())
        retire(code.instructions[each]);
    }
    return false;
  }
  region->liberty = region->history->liberty;
  optimiseRegion(region->function, verify_, region->liberty);
  ++statistics_.regions;
  if (inspector_) inspector_->compiled(place, *region, obstacle, site.lastMiss);
  site.versions.emplace_front(std::move(region), workshop_);
  return true;
}

Statistics CompiledTier::statistics() const {
  const fuser::Compiler::Statistics& compiler = workshop_.compiler.statistics();
  return {statistics_.regions, compiler.kernels, compiler.fromDisk, workshop_.launches, statistics_.fallbacks};
}

}  // namespace taper::jit
