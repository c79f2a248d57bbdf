#include "jit/native/survey.h"

namespace taper::jit::native {
namespace {

using interpreter::Opcode;

void markRepeatsReachedWithoutYield(const interpreter::Code& code, const interpreter::Hotspot& loop,
                                    std::vector<bool>& marks) {
  std::vector<bool> isReached(loop.last + 1 - loop.head);
  const auto reach = [&](interpreter::Address address) {
    if (address <= loop.last) isReached[address - loop.head] = true;
  };
  reach(loop.head);
  for (interpreter::Address address = loop.head; address <= loop.last; ++address) {
    const interpreter::Instruction& now = code.instructions[address];
    const Opcode opcode = now.original;
    if (!isReached[address - loop.head]) continue;
    if (opcode == Opcode::Repeat && now.target == loop.head) marks[address] = true;
    if (opcode == Opcode::Jump || opcode == Opcode::Branch) reach(now.target);
    if (opcode != Opcode::Jump && opcode != Opcode::Yield && opcode != Opcode::Repeat) reach(address + 1);
  }
}

}  // namespace

Survey::Survey(const interpreter::Code& code)
    : live(interpreter::liveRegisters(code)), isDoomed(live.size()), isReachedWithoutYield(live.size()) {
  for (const interpreter::Hotspot& loop : code.loops) markRepeatsReachedWithoutYield(code, loop, isReachedWithoutYield);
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
