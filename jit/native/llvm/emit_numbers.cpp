#include "jit/native/llvm/emitter.h"

namespace taper::jit::native {
namespace {

namespace intrinsic = llvm::Intrinsic;
using llvm::Value;
using rt::Tag;

constexpr std::int64_t kLargestExact = std::int64_t{1} << 53U;
constexpr int kWordBits = 64;

double power(double base, double exponent) noexcept { return std::pow(base, exponent); }

}  // namespace

Value* Emitter::checked(intrinsic::ID operation, Value* a, Value* b) {
  Value* const pair = CreateBinaryIntrinsic(operation, a, b);
  guard(CreateNot(CreateExtractValue(pair, 1)));
  return CreateExtractValue(pair, 0);
}

Value* Emitter::divideFloor(Value* a, Value* b, bool givesRest) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(b);
      known && known->getSExtValue() > 0 && known->getValue().isPowerOf2())
    return givesRest ? CreateAnd(a, known->getZExtValue() - 1) : CreateAShr(a, known->getValue().logBase2());
  guard(CreateICmpSGT(b, word(0)), interpreter::kNegative);
  // Flipping the bits of a negative number makes this an unsigned division.
  Value* const sign = CreateAShr(a, kWordBits - 1);
  Value* const magnitude = CreateXor(a, sign);
  if (!givesRest) return CreateXor(CreateUDiv(magnitude, b), sign);
  return CreateAdd(CreateXor(CreateURem(magnitude, b), sign), CreateAnd(b, sign));
}

Value* Emitter::exactly(const Item& number) {
  Value* const isFloat = hasTag(number, only(Tag::Float));
  if (isFloat == getTrue()) return real(number);
  guardUsual(CreateOr(CreateICmpULT(CreateAdd(number.bits, word(kLargestExact)), word(2 * kLargestExact)), isFloat));
  return CreateSelect(isFloat, real(number), CreateSIToFP(number.bits, getDoubleTy()));
}

void Emitter::giveFinite(Value* number) {
  guardUsual(
      CreateFCmpOLT(CreateUnaryIntrinsic(intrinsic::fabs, number), llvm::ConstantFP::getInfinity(getDoubleTy())));
  give(Tag::Float, number);
}

bool Emitter::emitNumber() {
  const Opcode opcode = node_->instruction->original;
  if ((opcode < Opcode::IntAdd || opcode > Opcode::NumberCompare) && opcode != Opcode::Real) return false;
  const Item first = operand(0);
  const Item second = node_->operands.size() > 1 ? operand(1) : first;
  Value* const a = first.bits;
  Value* const b = second.bits;
  Value* const x = real(first);
  Value* const y = real(second);
  const auto number = [&](double value) { return llvm::ConstantFP::get(getDoubleTy(), value); };
  switch (opcode) {
    case Opcode::IntAdd: give(Tag::Int, checked(intrinsic::sadd_with_overflow, a, b)); break;
    case Opcode::IntSubtract: give(Tag::Int, checked(intrinsic::ssub_with_overflow, a, b)); break;
    case Opcode::IntMultiply: give(Tag::Int, checked(intrinsic::smul_with_overflow, a, b)); break;
    case Opcode::IntPower: give(Tag::Int, checked(intrinsic::smul_with_overflow, a, a)); break;
    case Opcode::IntDivide: {
      guard(CreateIsNotNull(b));
      Value* const dividend = exactly(first);
      give(Tag::Float, CreateFDiv(dividend, exactly(second)));
      break;
    }
    case Opcode::IntFloorDivide:
    case Opcode::IntModulo: give(Tag::Int, divideFloor(a, b, opcode == Opcode::IntModulo)); break;
    case Opcode::IntShiftLeft:
      guardUsual(CreateICmpULT(b, word(kWordBits)));
      guard(CreateICmpEQ(CreateAShr(CreateShl(a, b), b), a));
      give(Tag::Int, CreateShl(a, b));
      break;
    case Opcode::IntShiftRight:
      guardUsual(CreateICmpULT(b, word(kWordBits)));
      give(Tag::Int, CreateAShr(a, b));
      break;
    case Opcode::IntAnd: give(Tag::Int, CreateAnd(a, b)); break;
    case Opcode::IntOr: give(Tag::Int, CreateOr(a, b)); break;
    case Opcode::IntXor: give(Tag::Int, CreateXor(a, b)); break;
    case Opcode::IntAdvance: give(Tag::Int, CreateAdd(a, CreateMul(b, operand(2).bits))); break;
    case Opcode::IntLess: give(Tag::Bool, CreateICmpSLT(a, b)); break;
    case Opcode::IntLessEqual: give(Tag::Bool, CreateICmpSLE(a, b)); break;
    case Opcode::IntEqual: give(Tag::Bool, CreateICmpEQ(a, b)); break;
    case Opcode::IntNotEqual: give(Tag::Bool, CreateICmpNE(a, b)); break;
    case Opcode::IntToFloat: give(Tag::Float, CreateSIToFP(a, getDoubleTy())); break;
    case Opcode::BoolInvert: give(Tag::Bool, CreateIsNull(a)); break;
    case Opcode::FloatAdd: give(Tag::Float, CreateFAdd(x, y)); break;
    case Opcode::FloatSubtract: give(Tag::Float, CreateFSub(x, y)); break;
    case Opcode::FloatMultiply: give(Tag::Float, CreateFMul(x, y)); break;
    case Opcode::FloatDivide: guard(CreateFCmpUNE(y, number(0))), give(Tag::Float, CreateFDiv(x, y)); break;
    case Opcode::FloatPower: giveFinite(call(power, {x, y}, Access::None)); break;
    case Opcode::FloatNegate: give(Tag::Float, CreateFNeg(x)); break;
    case Opcode::FloatAbs: give(Tag::Float, CreateUnaryIntrinsic(intrinsic::fabs, x)); break;
    case Opcode::FloatFloor: give(Tag::Float, CreateUnaryIntrinsic(intrinsic::floor, x)); break;
    case Opcode::FloatRound: give(Tag::Float, CreateUnaryIntrinsic(intrinsic::nearbyint, x)); break;
    case Opcode::FloatLess: give(Tag::Bool, CreateFCmpOLT(x, y)); break;
    case Opcode::FloatLessEqual: give(Tag::Bool, CreateFCmpOLE(x, y)); break;
    case Opcode::FloatEqual: give(Tag::Bool, CreateFCmpOEQ(x, y)); break;
    case Opcode::FloatToInt:
      guard(CreateFCmpOLT(CreateUnaryIntrinsic(intrinsic::fabs, x), number(0x1p63)));
      give(Tag::Int, CreateFPToSI(x, getInt64Ty()));
      break;
    case Opcode::NumberCompare: {
      Value* const left = exactly(first);
      Value* const right = exactly(second);
      Value* const rest = CreateSelect(CreateFCmpOEQ(left, right), number(0), llvm::ConstantFP::getNaN(getDoubleTy()));
      give(Tag::Float, CreateSelect(CreateFCmpOLT(left, right), number(-1),
                                    CreateSelect(CreateFCmpOGT(left, right), number(1), rest)));
      break;
    }
    default:
      if (const ir::OpDef& op = *node_->instruction->node->op; op.name() != "math.sqrt")
        return giveFinite(call(op.real, {x}, Access::None)), true;
      guard(CreateFCmpUGE(x, number(0)));
      give(Tag::Float, CreateUnaryIntrinsic(intrinsic::sqrt, x));
  }
  return true;
}

}  // namespace taper::jit::native
