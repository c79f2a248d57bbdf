#include "interpreter/liveness.h"

#include <algorithm>
#include <map>
#include <numeric>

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

RegisterSet resultsOf(const Instruction& instruction) {
  return instruction.result == kNoRegister ? RegisterSet() : RegisterSet{instruction.result};
}

RegisterSet readsOf(const Code& code, const Instruction& instruction) {
  RegisterSet reads;
  if (instruction.original == Opcode::Release) return reads;
  std::ranges::copy_if(code.operandsOf(instruction), std::back_inserter(reads),
                       [](Register operand) { return operand >= 0; });
  if (instruction.handling != kNoRegister) reads.push_back(instruction.handling);
  std::ranges::sort(reads);
  reads.erase(std::ranges::unique(reads).begin(), reads.end());
  return reads;
}

RegisterSet operator+(const RegisterSet& left, const RegisterSet& right) {
  RegisterSet both;
  both.reserve(left.size() + right.size());
  std::ranges::set_union(left, right, std::back_inserter(both));
  return both;
}

// What a load reads is released after the cast of its result, so that the two can be one step.
RegisterSet heldForCast(const Code& code, std::size_t address) {
  const Instruction& cast = code.instructions[address];
  if (cast.original != Opcode::Cast || address == 0) return {};
  const Instruction& load = code.instructions[address - 1];
  return load.original > Opcode::StrAppend && load.result == cast.a ? readsOf(code, load) : RegisterSet();
}

RegisterSet operator-(const RegisterSet& left, const RegisterSet& right) {
  RegisterSet rest;
  std::ranges::set_difference(left, right, std::back_inserter(rest));
  return rest;
}

class ReleaseInserter {
 public:
  explicit ReleaseInserter(Code& code)
      : code_(code), live_(liveRegisters(code)), old_(std::exchange(code.instructions, {})) {
    RegisterSet& parameters = arriving_[0];
    parameters.resize(code.function->body.parameters.size());
    std::iota(parameters.begin(), parameters.end(), 0);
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
  void release(RegisterSet dead) {
    std::erase_if(dead, [&](Register each) { return !code_.registers[each].mayBeObject(); });
    if (dead.empty()) return;
    Instruction& instruction = code_.instructions.emplace_back(Instruction{Opcode::Release, Opcode::Release});
    instruction.firstOperand = code_.operands.size();
    instruction.operandCount = dead.size();
    code_.operands.insert(code_.operands.end(), dead.begin(), dead.end());
  }

  // The target of a branch or an exception has no other way in, so what dies on that edge is released there.
  void rewrite(Address address) {
    Instruction instruction = old_[address];
    if (const auto held = arriving_.find(address); held != arriving_.end()) release(held->second - live_[address]);
    RegisterSet held = live_[address] + resultsOf(instruction);
    if (instruction.handler != kNoHandler) arriving_[instruction.handler] = arriving_[instruction.handler] + held;
    if (instruction.opcode == Opcode::Branch) arriving_[instruction.target] = held;
    if (instruction.opcode == Opcode::Return) release(held - readsOf(code_, instruction));
    if (jumps(instruction) && !fallsThrough(instruction)) release(held - live_[instruction.target]);
    const RegisterSet dead = fallsThrough(instruction) ? held - live_[address + 1] : RegisterSet();
    const bool takes = instruction.opcode == Opcode::Copy && std::ranges::binary_search(dead, instruction.a);
    if (takes) instruction.opcode = instruction.original = Opcode::Take;
    if (instruction.opcode == Opcode::StrConcat && instruction.operandCount == 2 &&
        std::ranges::binary_search(dead, instruction.a))
      instruction.opcode = instruction.original = Opcode::StrAppend;
    code_.instructions.push_back(instruction);
    release(takes ? dead - RegisterSet{instruction.a} : dead);
  }

  Code& code_;
  std::vector<RegisterSet> live_;
  std::vector<Instruction> old_;
  std::map<Address, RegisterSet> arriving_;
};

}  // namespace

std::vector<RegisterSet> liveRegisters(const Code& code) {
  std::vector<RegisterSet> live(code.instructions.size());
  const bool loops = std::ranges::count(code.instructions, Opcode::Repeat, &Instruction::original) != 0;
  for (bool changed = true; changed; changed = changed && loops) {
    changed = false;
    for (std::size_t address = live.size(); address-- > 0;) {
      const Instruction& instruction = code.instructions[address];
      RegisterSet after = fallsThrough(instruction) ? live[address + 1] : RegisterSet();
      if (jumps(instruction)) after = after + live[instruction.target];
      RegisterSet before = after - resultsOf(instruction) + readsOf(code, instruction) + heldForCast(code, address);
      if (instruction.handler != kNoHandler) before = before + live[instruction.handler];
      changed = changed || before != live[address];
      live[address] = std::move(before);
    }
  }
  return live;
}

void insertReleases(Code& code) { ReleaseInserter(code).run(); }

}  // namespace taper::interpreter
