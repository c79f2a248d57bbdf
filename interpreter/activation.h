// One run of one frame's instructions. Private to the machine.
#pragma once

#include "interpreter/machine.h"

namespace taper::interpreter {

class Machine::Activation {
 public:
  Activation(Machine& machine, Code& code, rt::Value* registers, Address start = 0)
      : machine_(machine), code_(code), registers_(registers), at_(&code.instructions[start]) {}

  // Runs to a return, a yield or an uncaught exception. Only a yield leaves objects in the registers.
  // If `raises`, it starts as if the first instruction had raised the pending exception.
  bool run(rt::Value* results, bool raises = false) noexcept;

  bool hasYielded() const { return at_->original == Opcode::Yield; }
  Address address() const { return at_ - code_.instructions.data(); }

  const Activation* caller() const { return caller_; }
  bool staysInterpreted() const { return code_.isHot && at_->opcode != Opcode::Site; }
  const ir::Function& function() const { return *code_.function; }
  lang::Span span() const { return at_->node ? at_->node->span : lang::Span(); }
  const rt::Value* handledException() const {
    return at_->handling == kNoRegister ? nullptr : &registers_[at_->handling];
  }

 private:
  const rt::Value& read(Register operand) const {
    return operand >= 0 ? registers_[operand] : code_.constants[~operand];
  }

  template <typename Use>
  bool withOperands(const Instruction& instruction, Use&& use) const;

  template <bool IsObserved>
  bool interpret(rt::Value* results);
  bool runPrimitive(const Instruction& instruction) const;
  bool runCall(const Instruction& instruction) const;
  bool runObserved(const Instruction& instruction) const;
  void finish(const Instruction& instruction, rt::Value* results) const;
  void countWork();
  bool unwind();

  Machine& machine_;
  Code& code_;
  rt::Value* registers_;
  const Instruction* at_;
  const Activation* caller_ = nullptr;
  std::int64_t workBefore_ = 0;
};

}  // namespace taper::interpreter
