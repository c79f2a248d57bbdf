#include "jit/native/survey.h"

namespace taper::jit::native {
namespace {

using interpreter::Opcode;

std::vector<bool> reachedWithoutYield(const interpreter::Code& code, const interpreter::Hotspot& loop) {
  std::vector<bool> isReached(code.instructions.size() + 1);
  isReached[loop.head] = true;
  for (interpreter::Address address = loop.head; address <= loop.last; ++address) {
    const interpreter::Instruction& now = code.instructions[address];
    const Opcode opcode = now.original;
    if (!isReached[address] || opcode == Opcode::Yield || opcode == Opcode::Repeat) continue;
    if (opcode == Opcode::Jump || opcode == Opcode::Branch) isReached[now.target] = true;
    if (opcode != Opcode::Jump) isReached[address + 1] = true;
  }
  return isReached;
}

}  // namespace

Survey::Survey(const interpreter::Code& code)
    : live(interpreter::liveRegisters(code)), isDoomed(live.size()), isReachedWithoutYield(live.size()) {
  for (const interpreter::Hotspot& loop : code.loops) {
    const std::vector<bool> isReached = reachedWithoutYield(code, loop);
    for (interpreter::Address address = loop.head; address <= loop.last; ++address) {
      if (code.instructions[address].target == loop.head) isReachedWithoutYield[address] = isReached[address];
    }
  }
  for (std::size_t address = live.size(); address-- > 0;) {
    const interpreter::Instruction& now = code.instructions[address];
    handlesExceptions = handlesExceptions || now.handling != interpreter::kNoRegister;
    switch (now.original) {
      case Opcode::Raise:
      case Opcode::Unreachable:
      case Opcode::Catch: isDoomed[address] = true; break;
      case Opcode::Return:
      case Opcode::Yield:
      case Opcode::Repeat: break;
      case Opcode::Jump: isDoomed[address] = isDoomed[now.target]; continue;
      case Opcode::Release: isDoomed[address] = isDoomed[address + 1]; continue;
      case Opcode::Branch: isDoomed[address] = isDoomed[address + 1] && isDoomed[now.target]; break;
      default: isDoomed[address] = isDoomed[address + 1];
    }
    size += isDoomed[address] || now.original == Opcode::Cast ? 0 : 1;
  }
}

}  // namespace taper::jit::native
