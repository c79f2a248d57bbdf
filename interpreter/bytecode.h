// Register bytecode: a function's graph in linear form. Every value has a register of its own, and each object is
// released right after its last use, so a tensor's memory is free for the next operator and a frame ends empty.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "interpreter/opcodes.h"
#include "ir/graph.h"

namespace taper::interpreter {

// An operand that is negative is the constant at index `~operand`.
using Register = std::int32_t;
using Address = std::uint32_t;

inline constexpr Register kNoRegister = INT32_MAX;
inline constexpr Address kNoHandler = UINT32_MAX;

struct Instruction {
  bool isPrimitive() const { return original >= Opcode::Primitive; }

  Opcode opcode{};
  Opcode original{};  // The opcode, before it became a Site.
  mutable std::uint8_t doubts = 0;
  Register result = kNoRegister;
  Register a = 0;  // The first two operands again.
  Register b = 0;
  std::uint32_t firstOperand = 0;
  std::uint32_t operandCount = 0;
  Address target = 0;
  Address handler = kNoHandler;
  Register handling = kNoRegister;  // In a handler, if it may call, raise or repeat: the exception that was caught.
  const ir::Node* node = nullptr;
};

struct Code;
class Activation;
class Machine;

// An instruction as the interpreter runs it, with the next ones that it can take along; see steps.cpp.
struct Step {
  using Handler = const Step* (*)(const Step* step, std::uintptr_t registers, Activation& activation);
  using Place = std::int64_t;

  Handler handler;
  const Instruction* instruction;
  Place result, a, b, c;
  const Place* places;  // Of all its operands.
  const Step* yes;
  const Step* no;
  void* detail;
  std::uint32_t tags;  // That its result or operand may have.
  std::uint32_t count;
};

// A function or a loop, which may become native code.
struct Hotspot {
  Address head = 0;
  Address last = 0;
  std::int64_t weight = 0;             // About the instructions of one call or trip.
  std::int64_t countdown = INT64_MAX;  // The native tier is asked whenever this is below zero.
  void* unit = nullptr;                // That tier's.
};

// A function's result in two registers. It owns its reference.
struct Returned {
  static constexpr std::uint64_t kRaised = 0xFF;

  // Takes the result's reference.
  static Returned of(bool succeeded, rt::Value& result) {
    const Returned made{result.bits(), succeeded ? static_cast<std::uint64_t>(result.tag()) : kRaised};
    new (&result) rt::Value();
    return made;
  }

  std::uint64_t bits;
  std::uint64_t tag;
};

// The arguments are borrowed.
using Entry = Returned (*)(const rt::Value* arguments, Code* code) noexcept;

// What a call instruction has called so far.
struct Callee {
  std::vector<rt::DispatchKey> keys;
  Code* code;
};

struct Code {
  std::span<const Register> operandsOf(const Instruction& instruction) const {
    return {operands.data() + instruction.firstOperand, instruction.operandCount};
  }

  // Whether the tensor tier is offered the frame at this instruction.
  void setSite(Address address, bool isSite);

  const ir::Function* function = nullptr;
  Machine* machine = nullptr;
  Entry entry = nullptr;  // Native code, or else the way to the interpreter.
  bool isNative = false;
  std::uint64_t depth = 0;  // That its frame adds to CallStack::depth.
  std::size_t frameSize = 0;
  Hotspot calls;
  std::vector<Step> steps;          // One for each instruction.
  std::vector<Step::Place> places;  // One for each operand.
  std::vector<Hotspot> loops;       // In the order of their heads.
  std::vector<Instruction> instructions;
  std::vector<Register> operands;
  std::vector<rt::Value> constants;
  std::vector<ir::Type> registers;  // The parameters come first.
  std::vector<std::vector<Callee>> callees;
  bool cleansUp = false;  // It has a handler around a yield, so a generator that is dropped there must be closed.

  // The tensor work done in this function and its callees without compiled code; see rt::tensorWork.
  std::int64_t heat = 0;
  bool isHot = false;
};

// The function must outlive its code.
Code compile(const ir::Function& function);

// Makes the steps, once the code is where it will stay.
void encodeSteps(Code& code);

std::string disassemble(const Code& code);

}  // namespace taper::interpreter
