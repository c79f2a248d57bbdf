// One run of one frame's instructions. Private to the machine.
#pragma once

#include "interpreter/machine.h"

namespace taper::interpreter {

// A suspended frame.
struct Machine::Generator : rt::Extension {
  Generator(Code& body, std::span<const rt::Value> arguments)
      : Extension(rt::Tag::Generator), code(&body), registers(body.registers.size()) {
    std::ranges::copy(arguments, registers.begin());
  }

  Code* code;  // Null once it has finished.
  std::vector<rt::Value> registers;
  Address next = 0;
  bool isRunning = false;
};

class Machine::Activation {
 public:
  Activation(Machine& machine, Code& code, rt::Value* registers, Address start = 0)
      : machine_(machine), code_(code), registers_(registers), at_(&code.instructions[start]) {}

  // Runs to a return, a yield or an uncaught exception. Only a yield leaves objects in the registers.
  bool run(rt::Value* results) noexcept;

  bool hasYielded() const { return at_->original == Opcode::Yield; }
  Address address() const { return at_ - code_.instructions.data(); }

 private:
  const rt::Value& read(Register operand) const {
    return operand >= 0 ? registers_[operand] : code_.constants[~operand];
  }

  template <typename Use>
  bool withOperands(const Instruction& instruction, Use&& use) const;

  bool interpret(rt::Value* results);
  bool runPrimitive(const Instruction& instruction) const;
  bool runCall(const Instruction& instruction) const;
  bool runKernel(const Instruction& instruction) const;
  void finish(const Instruction& instruction, rt::Value* results) const;
  void countWork();
  bool unwind();

  Machine& machine_;
  Code& code_;
  rt::Value* registers_;
  const Instruction* at_;
  std::int64_t workBefore_ = 0;
};

}  // namespace taper::interpreter
