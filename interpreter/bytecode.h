// Register bytecode: a function's graph in linear form. Every value has a register of its own, and each object is
// released right after its last use, so a tensor's memory is free for the next operator and a frame ends empty.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/graph.h"

namespace taper::interpreter {

// An operand that is negative is the constant at index `~operand`.
using Register = std::int32_t;
using Address = std::uint32_t;

// clang-format off
#define TAPER_OPCODES(X)                                                                                      \
  X(Copy)         /* result = a */                                                                            \
  X(Take)         /* result = a, which is cleared */                                                          \
  X(Release)      /* clears each operand */                                                                   \
  X(Jump)         /* to target */                                                                             \
  X(Repeat)       /* back to target; polls for interrupts and counts work */                                  \
  X(Branch)       /* to target if a is false */                                                               \
  X(Catch)        /* starts a handler: result = the exception */                                              \
  X(Call)         /* result = node->callee(operands...); target indexes the callees */                        \
  X(Dynamic)      /* the same, with the callee chosen by the operands' dispatch keys */                       \
  X(Site)         /* offers the frame to the compiled tier, and otherwise acts as the original opcode */      \
  X(Yield) X(Resume) X(GlobalGet) X(GlobalSet) X(IsA) X(Cast) X(Guard) X(Return) X(Raise) X(Unreachable)      \
  X(Primitive)    /* result = node->op(operands...). The rest are primitives with their kernels inlined. */   \
  X(IntAdd) X(IntSubtract) X(IntMultiply) X(IntLess) X(IntLessEqual) X(IntEqual) X(IntNotEqual)               \
  X(FloatAdd) X(FloatSubtract) X(FloatMultiply) X(FloatLess) X(ListLength) X(ListGet)                           \
  X(StrAppend)    /* result = a + b, where a is not read again and so may be extended */
// clang-format on

enum class Opcode : std::uint8_t {
#define TAPER_ENUMERATOR(name) name,
  TAPER_OPCODES(TAPER_ENUMERATOR)
#undef TAPER_ENUMERATOR
};

inline constexpr Register kNoRegister = INT32_MAX;
inline constexpr Address kNoHandler = UINT32_MAX;

struct Instruction {
  bool isPrimitive() const { return original >= Opcode::Primitive; }

  Opcode opcode{};
  Opcode original{};  // The opcode, before it became a Site.
  Register result = kNoRegister;
  Register a = 0;  // The first two operands again, for speed.
  Register b = 0;
  std::uint32_t firstOperand = 0;
  std::uint32_t operandCount = 0;
  Address target = 0;
  Address handler = kNoHandler;
  Register handling = kNoRegister;  // In a handler, if it may call or raise: the exception that was caught.
  const ir::Node* node = nullptr;
};

struct Code;

// What a call instruction has called so far.
struct Callee {
  std::vector<rt::DispatchKey> keys;
  Code* code;
};

struct Code {
  std::span<const Register> operandsOf(const Instruction& instruction) const {
    return {operands.data() + instruction.firstOperand, instruction.operandCount};
  }

  const ir::Function* function = nullptr;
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

std::string disassemble(const Code& code);

}  // namespace taper::interpreter
