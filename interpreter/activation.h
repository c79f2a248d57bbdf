// One run of one frame's instructions. Private to this folder.
#pragma once

#include "interpreter/machine.h"
#include "runtime/error.h"
#include "runtime/tensor/tensor.h"

namespace taper::interpreter {

class Activation : public Frame {
 public:
  Activation(Code& code, rt::Value* registers, Address start = 0)
      : machine_(*code.machine), code_(code), registers_(registers), at_(code.steps.data() + start) {}

  // Calls a function that is not a generator. `fill` copies the arguments to a place, and returns their number.
  template <typename Fill>
  static bool call(Code& code, rt::Value* results, Fill fill) noexcept;

  // Runs to a return, a yield or an uncaught exception. Only a yield leaves objects in the registers.
  bool run(rt::Value* results, Resumption* from = nullptr) noexcept;

  bool hasYielded() const { return at_->instruction->original == Opcode::Yield; }
  Address address() const { return at_ - code_.steps.data(); }

  bool staysInterpreted() const { return code_.isHot && at_->instruction->opcode != Opcode::Site; }

  // See Machine. False for a frame that is the library's or a generator's.
  bool hasten() const;
  void yieldArguments() const;

  Position reached() const { return {&code_, isInNativeLoop_ ? nullptr : at_->instruction, nullptr}; }
  const rt::Value* handledException() const {
    return at_->instruction->handling == kNoRegister ? nullptr : &registers_[at_->instruction->handling];
  }

 private:
  friend struct Steps;

  // Added to the address of the registers; see steps.cpp.
  static constexpr std::uintptr_t kBias = std::uintptr_t{1} << 63U;

  const rt::Value& read(Register operand) const {
    return operand >= 0 ? registers_[operand] : code_.constants[~operand];
  }

  template <typename Use>
  bool withOperands(const Instruction& instruction, Use&& use) const;

  // Does whatever an instruction may have to. Returns the next step, or null once the frame has finished or raised.
  const Step* execute(const Step* step);
  bool perform(const Instruction& instruction);
  const Step* repeat(const Instruction& instruction);
  bool runPrimitive(const Instruction& instruction) const;
  bool runObserved(const Instruction& instruction) const;
  bool cast(const Instruction& instruction) const;
  void finish(const Instruction& instruction);

  void runSteps() {
    for (const Step* next = at_; next;)
      next = next->handler(next, std::bit_cast<std::uintptr_t>(registers_) + kBias, *this);
  }

  void runWithCare(bool goesOn, Resumption* from) noexcept;
  bool carryOn(Resumption& from);
  bool unwind();
  bool refuse() noexcept;
  static bool callNative(Code& code, rt::Value* arguments, std::size_t count, rt::Value* result) noexcept;

  bool hasWorked() const { return rt::tensorWork != workBefore_; }
  void countWork();

  void doChoresIfDue() {
    if (machine_.heap.choresPending.load(std::memory_order_relaxed)) [[unlikely]]
      machine_.doChores();
  }

  Machine& machine_;
  Code& code_;
  rt::Value* registers_;
  const Step* at_;  // Up to date only while an instruction may raise or call.
  rt::Value* results_ = nullptr;
  std::int64_t workBefore_ = 0;
  bool hasFinished_ = false;
  bool isInNativeLoop_ = false;  // Or it has been, and could not be rebuilt.
};

[[gnu::always_inline]] inline bool Activation::run(rt::Value* results, Resumption* from) noexcept {
  CallStack& calls = machine_.calls;
  const std::uint64_t outerDepth = calls.depth;
  if (!calls.allows(outerDepth + code_.depth)) [[unlikely]]
    return refuse();
  calls.depth = outerDepth + code_.depth;
  caller = std::exchange(calls.innermost, this);
  results_ = results;
  workBefore_ = rt::tensorWork;
  const bool isPlain = !from && !machine_.observer_;
  if (isPlain) rt::guarded([this] { runSteps(); });
  if (!hasFinished_) [[unlikely]]
    runWithCare(!isPlain, from);
  calls.innermost = caller;
  calls.depth = outerDepth;
  if (hasWorked()) [[unlikely]]
    countWork();
  return hasFinished_;
}

template <typename Fill>
[[gnu::always_inline]] inline bool Activation::call(Code& code, rt::Value* results, Fill fill) noexcept {
  Machine& machine = *code.machine;
  rt::Value* const registers = machine.top_;
  if (code.frameSize > static_cast<std::size_t>(machine.globals_ - registers)) [[unlikely]]
    return rt::setPending({rt::ErrorKind::RecursionError, {}, {}});
  machine.top_ = registers + code.frameSize;
  const std::size_t count = fill(registers);
  const bool succeeded = (code.calls.countdown -= code.calls.weight) < 0 ? callNative(code, registers, count, results)
                                                                         : Activation(code, registers).run(results);
  machine.top_ = registers;
  return succeeded;
}

}  // namespace taper::interpreter
