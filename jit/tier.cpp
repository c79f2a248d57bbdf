#include "jit/tier.h"

#include "fuser/fuser.h"
#include "runtime/error.h"

namespace taper::jit {
namespace {

using interpreter::Address;
using interpreter::Code;
using interpreter::Instruction;
using interpreter::Opcode;

// In the units of rt::tensorWork: about the time that compiling a kernel takes.
constexpr std::int64_t kHot = 4'000'000;

constexpr int kMostAttempts = 8;
constexpr int kMostEagerAttempts = 24;

// A region can start wherever tensor work might: the instructions that it covers are then never reached.
bool mayStartRegion(const Instruction& instruction) {
  if (instruction.original == Opcode::Call || instruction.original == Opcode::Dynamic) return true;
  return instruction.original == Opcode::Primitive && instruction.node->op->name().starts_with("tensor.") &&
         instruction.node->result()->type.mayBe(rt::Tag::Tensor);
}

void retire(Instruction& site) { site.opcode = site.original; }

}  // namespace

std::int64_t CompiledTier::threshold() const { return mode_ == Mode::Eager ? 0 : kHot; }

void CompiledTier::prepare(Code& code) {
  for (Instruction& instruction : code.instructions) {
    if (mayStartRegion(instruction)) instruction.opcode = Opcode::Site;
  }
}

std::optional<Address> CompiledTier::enter(Code& code, Address address, rt::Value* registers) {
  HotCode& hot = hot_[&code];
  Site& site = hot.sites[address];
  for (Version& version : site.versions) {
    if (run(version, registers)) return version.region->resume;
  }
  if (!site.versions.empty()) ++statistics_.fallbacks;
  if (code.heat < site.nextHeat || site.attempts == (mode_ == Mode::Eager ? kMostEagerAttempts : kMostAttempts))
    return std::nullopt;
  // Each further version has to be earned by twice as much interpreted work, which bounds the time spent compiling.
  site.nextHeat = code.heat + (threshold() << site.attempts++);
  Version* version = addVersion(code, hot, address, registers);
  return version && run(*version, registers) ? std::optional(version->region->resume) : std::nullopt;
}

bool CompiledTier::run(Version& version, rt::Value* registers) {
  const Region& region = *version.region;
  std::array<rt::Value, 16> few;
  std::vector<rt::Value> many(
      region.inputs.size() + region.outputs.size() > few.size() ? region.inputs.size() + region.outputs.size() : 0);
  rt::Value* const inputs = many.empty() ? few.data() : many.data();
  rt::Value* const outputs =
      std::ranges::transform(region.inputs, inputs, [&](interpreter::Register input) { return registers[input]; }).out;
  if (!machine_.call(version.code, {inputs, outputs}, outputs)) {
    rt::takePending();
    return false;
  }
  for (const interpreter::Register dead : region.released) registers[dead].clear();
  for (std::size_t index = 0; index < region.outputs.size(); ++index)
    registers[region.outputs[index]] = std::move(outputs[index]);
  return true;
}

CompiledTier::Version* CompiledTier::addVersion(Code& code, HotCode& hot, Address address, const rt::Value* registers) {
  if (hot.live.empty()) hot.live = interpreter::liveRegisters(code);
  Site& site = hot.sites[address];
  auto [region, passed, obstacle] = specialise(machine_, {code, hot.live, registers, address}, site.history);
  if (!region || region->tensorOperators < (mode_ == Mode::Eager ? 1 : 2)) {
    // A region from any of the instructions passed would be a part of this one. Earlier versions may still be of use.
    passed.push_back(address);
    for (const Address each : passed) {
      if (code.instructions[each].opcode == Opcode::Site && hot.sites[each].versions.empty())
        retire(code.instructions[each]);
    }
    return nullptr;
  }
  optimise(*region, verify_);
  ir::walk(region->function.body, [](ir::Node& node) {
    if (node.form() == ir::Form::Group) node.kernel = fuser::compile(node);
  });
  ++statistics_.regions;
  Code compiled = interpreter::compile(region->function);
  compiled.isHot = true;  // So that it is never given sites of its own.
  return &site.versions.emplace_front(Version{std::move(region), std::move(compiled)});
}

}  // namespace taper::jit
