// The instruction set.
#pragma once

#include <cstdint>

namespace taper::interpreter {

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
  X(Primitive)    /* result = node->op(operands...). So do all that follow */                                 \
  X(Real)         /* a function of one float; see OpDef::real */                                              \
  X(StrAppend)    /* result = a + b, where a is not read again and so may be extended */

// The primitives whose usual cases the interpreter or native code does itself, with no kernel.
#define TAPER_INLINED_OPCODES(X)                                                                              \
  X(IntAdd, "int.add") X(IntSubtract, "int.subtract") X(IntMultiply, "int.multiply")                          \
  X(IntDivide, "int.divide") X(IntFloorDivide, "int.floordiv") X(IntModulo, "int.modulo")                     \
  X(IntPower, "int.power") X(IntShiftLeft, "int.shift_left") X(IntShiftRight, "int.shift_right")              \
  X(IntAnd, "int.bit_and") X(IntOr, "int.bit_or") X(IntXor, "int.bit_xor") X(IntAdvance, "int.advance")       \
  X(IntLess, "int.less") X(IntLessEqual, "int.less_equal") X(IntEqual, "int.equal")                           \
  X(IntNotEqual, "int.not_equal") X(IntToFloat, "int.to_float") X(BoolInvert, "bool.invert")                  \
  X(FloatAdd, "float.add") X(FloatSubtract, "float.subtract") X(FloatMultiply, "float.multiply")              \
  X(FloatDivide, "float.divide") X(FloatPower, "float.power") X(FloatNegate, "float.negate")                  \
  X(FloatAbs, "float.abs") X(FloatFloor, "float.floor") X(FloatRound, "float.round_even")                     \
  X(FloatLess, "float.less") X(FloatLessEqual, "float.less_equal") X(FloatEqual, "float.equal")               \
  X(FloatToInt, "float.to_int") X(NumberCompare, "number.compare")                                            \
  X(ListLength, "list.length") X(ListGet, "list.get") X(ListSet, "list.set") X(ListAppend, "list.append")     \
  X(ListPop, "list.pop") X(TupleNew, "tuple.new") X(TupleLength, "tuple.length") X(TupleGet, "tuple.get")     \
  X(TupleConcat, "tuple.concat") X(TupleDerive, "tuple.derive") X(RequireLength, "tuple.require_length")      \
  X(InstanceNew, "instance.new") X(InstanceGet, "instance.get") X(InstanceSet, "instance.set")                \
  X(CellNew, "cell.new") X(CellGet, "cell.get") X(CellSet, "cell.set")                                        \
  X(FunctionNew, "function.new") X(FunctionCapture, "function.capture") X(FunctionId, "function.id")          \
  X(StrLength, "str.length") X(StrByteLength, "str.byte_length") X(StrGet, "str.get")                         \
  X(StrAtByte, "str.at_byte") X(StrNextByte, "str.next_byte") X(StrEqual, "str.equal")                        \
  X(StrConcat, "str.concat") X(StrCodePoint, "str.code_point") X(StrOfCodePoint, "str.of_code_point")         \
  X(TableLength, "table.length") X(TableContains, "table.contains") X(TableSeek, "table.seek")                \
  X(TableKeyAt, "table.key_at") X(DictValueAt, "dict.value_at") X(DictGet, "dict.get")                        \
  X(DictSet, "dict.set") X(SetAdd, "set.add") X(Same, "value.same") X(Matches, "value.matches")               \
  X(TypeOf, "value.type_of") X(TypeId, "type.id") X(Keep, "value.keep")
// clang-format on

enum class Opcode : std::uint8_t {
#define TAPER_ENUMERATOR(name, ...) name,
  TAPER_OPCODES(TAPER_ENUMERATOR) TAPER_INLINED_OPCODES(TAPER_ENUMERATOR)
#undef TAPER_ENUMERATOR
};

// What an instruction has been seen to meet. Native code assumes that it will not, unless it has.
enum Doubt : std::uint8_t {
  kNegative = 1 << 0,    // A negative index or divisor.
  kOverwrites = 1 << 1,  // A store over an object.
  kUnusual = 1 << 2,  // A list with mixed items, text beyond ASCII, a key with methods, another callee, an infinity...
};

}  // namespace taper::interpreter
