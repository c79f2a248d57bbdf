#include "interpreter/liveness.h"

#include <algorithm>
#include <map>

namespace taper::interpreter {
namespace {

bool jumps(const Instruction& instruction) {
  return instruction.original >= Opcode::Jump && instruction.original <= Opcode::Branch;
}

bool fallsThrough(const Instruction& instruction) {
  const Opcode opcode = instruction.original;
  return opcode != Opcode::Jump && opcode != Opcode::Repeat &&
         (opcode < Opcode::Return || opcode > Opcode::Unreachable);
}

RegisterSet readsOf(const Code& code, const Instruction& instruction) {
  if (instruction.original == Opcode::Release) return {};
  RegisterSet reads = RegisterSet::of(instruction.handling);
  for (const Register operand : code.operandsOf(instruction)) reads = reads + RegisterSet::of(operand);
  return reads;
}

// What a load reads is released after the cast of its result, so that the two can be one step.
RegisterSet heldForCast(const Code& code, std::size_t address) {
  const Instruction& cast = code.instructions[address];
  if (cast.original != Opcode::Cast || address == 0) return {};
  const Instruction& load = code.instructions[address - 1];
  return load.original > Opcode::StrAppend && load.result == cast.a ? readsOf(code, load) : RegisterSet();
}

class ReleaseInserter {
 public:
  explicit ReleaseInserter(Code& code)
      : code_(code), live_(liveRegisters(code)), old_(std::exchange(code.instructions, {})) {
    RegisterSet& parameters = arriving_[0];
    for (Register each = 0; each < std::ssize(code.function->body.parameters); ++each)
      parameters = parameters + RegisterSet::of(each);
  }

  void run() {
    std::vector<Address> moved(old_.size());
    for (Address address = 0; address < old_.size(); ++address) {
      moved[address] = code_.instructions.size();
      rewrite(address);
    }
    for (Instruction& instruction : code_.instructions) {
      if (jumps(instruction)) instruction.target = moved[instruction.target];
      if (instruction.handler != kNoHandler) instruction.handler = moved[instruction.handler];
    }
  }

 private:
  void release(const RegisterSet& dead) {
    Instruction instruction{Opcode::Release, Opcode::Release};
    instruction.firstOperand = code_.operands.size();
    for (const Register each : dead) {
      if (code_.registers[each].mayBeObject()) code_.operands.push_back(each), ++instruction.operandCount;
    }
    if (instruction.operandCount > 0) code_.instructions.push_back(instruction);
  }

  // The target of a branch or an exception has no other way in, so what dies on that edge is released there.
  void rewrite(Address address) {
    Instruction instruction = old_[address];
    if (const auto held = arriving_.find(address); held != arriving_.end()) release(held->second - live_[address]);
    const RegisterSet held = live_[address] + RegisterSet::of(instruction.result);
    if (instruction.handler != kNoHandler) arriving_[instruction.handler] = arriving_[instruction.handler] + held;
    if (instruction.opcode == Opcode::Branch) arriving_[instruction.target] = held;
    if (instruction.opcode == Opcode::Return) release(held - readsOf(code_, instruction));
    if (jumps(instruction) && !fallsThrough(instruction)) release(held - live_[instruction.target]);
    const RegisterSet dead = fallsThrough(instruction) ? held - live_[address + 1] : RegisterSet();
    const bool takes = instruction.opcode == Opcode::Copy && dead.contains(instruction.a);
    if (takes) instruction.opcode = instruction.original = Opcode::Take;
    if (instruction.opcode == Opcode::StrConcat && instruction.operandCount == 2 && dead.contains(instruction.a))
      instruction.opcode = instruction.original = Opcode::StrAppend;
    code_.instructions.push_back(instruction);
    release(takes ? dead - RegisterSet::of(instruction.a) : dead);
  }

  Code& code_;
  std::vector<RegisterSet> live_;
  std::vector<Instruction> old_;
  std::map<Address, RegisterSet> arriving_;
};

}  // namespace

// Only a loop's head is looked at before it is visited, so only a change there calls for another sweep.
std::vector<RegisterSet> liveRegisters(const Code& code) {
  std::vector<RegisterSet> live(code.instructions.size());
  std::vector<bool> isHead(live.size());
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (std::size_t address = live.size(); address-- > 0;) {
      const Instruction& instruction = code.instructions[address];
      if (instruction.original == Opcode::Repeat) isHead[instruction.target] = true;
      RegisterSet after = fallsThrough(instruction) ? live[address + 1] : RegisterSet();
      if (jumps(instruction)) after = after + live[instruction.target];
      RegisterSet before =
          after - RegisterSet::of(instruction.result) + readsOf(code, instruction) + heldForCast(code, address);
      if (instruction.handler != kNoHandler) before = before + live[instruction.handler];
      hasChanged = hasChanged || (isHead[address] && before != live[address]);
      live[address] = std::move(before);
    }
  }
  return live;
}

void insertReleases(Code& code) { ReleaseInserter(code).run(); }

}  // namespace taper::interpreter
