#include "fuser/llvm/vectors.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include <llvm/IR/Module.h>
#include "fuser/llvm/host.h"

namespace taper::fuser {
namespace {

using ir::ScalarOp;
using llvm::Value;
using rt::DType;
namespace intrinsic = llvm::Intrinsic;

// Up to this stride, whole vectors and a shuffle beat a gather or scatter.
constexpr std::int64_t kWidestShuffledStride = 4;

// A stride that is known only as the kernel runs counts as a wide one.
std::int64_t knownStride(const Value* stride) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(stride);
  return number ? number->getSExtValue() : INT64_MAX;
}

template <typename T>
void callOnLanes(const ir::LibraryFunction* function, T* a, const T* b, std::int64_t count) {
  for (std::int64_t lane = 0; lane < count; ++lane) a[lane] = static_cast<T>((*function)(a[lane], b[lane]));
}

}  // namespace

int VectorBuilder::widthOf(const Value* value) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  return vector ? static_cast<int>(vector->getNumElements()) : 1;
}

// A bfloat16 is carried as its bits.
llvm::Type* VectorBuilder::typeOf(DType dtype, int width) {
  llvm::Type* element = dtype == DType::Float64   ? getDoubleTy()
                        : dtype == DType::Float32 ? getFloatTy()
                        : dtype == DType::Float16 ? getHalfTy()
                                                  : getIntNTy(dtype == DType::Bool ? 1 : 8 * rt::sizeOf(dtype));
  return width == 1 ? element : llvm::FixedVectorType::get(element, width);
}

Value* VectorBuilder::widen(Value* value, int width) {
  return widthOf(value) == width ? value : CreateVectorSplat(width, value);
}

llvm::Constant* VectorBuilder::constant(const rt::Value& number, DType dtype) {
  std::uint64_t bits = 0;
  rt::storeElement(reinterpret_cast<std::byte*>(&bits), dtype, number);
  return llvm::ConstantExpr::getBitCast(getIntN(typeOf(dtype)->getPrimitiveSizeInBits(), bits), typeOf(dtype));
}

Value* VectorBuilder::steps(int width, Value* stride) {
  std::vector<llvm::Constant*> lanes(width);
  for (int lane = 0; lane < width; ++lane) lanes[lane] = getInt64(lane);
  return CreateMul(llvm::ConstantVector::get(lanes), CreateVectorSplat(width, stride));
}

Value* VectorBuilder::imported(const std::string& name, const void* address) {
  const std::string symbol = "taper." + name;
  imports_[symbol] = address;
  return GetInsertBlock()->getModule()->getOrInsertFunction(symbol, getVoidTy()).getCallee();
}

Value* VectorBuilder::mask(Lanes lanes, int stride, bool coversGaps) {
  std::vector<llvm::Constant*> owners(static_cast<std::size_t>(lanes.width) * stride);
  for (int at = 0; at < std::ssize(owners); ++at)
    owners[at] = getInt32(coversGaps || at % stride == 0 ? (at + stride - 1) / stride : lanes.width);
  Value* active = lanes.counted ? CreateTrunc(lanes.counted, getInt32Ty()) : getInt32(lanes.active);
  return CreateICmpSLT(llvm::ConstantVector::get(owners), CreateVectorSplat(owners.size(), active));
}

Value* VectorBuilder::part(Value* vector, int first, int count) {
  return count == 1 ? CreateExtractElement(vector, first)
                    : CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

llvm::AllocaInst* VectorBuilder::allocate(llvm::Type* type) {
  llvm::BasicBlock& entry = GetInsertBlock()->getParent()->getEntryBlock();
  llvm::AllocaInst* memory = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  memory->setAlignment(llvm::Align(64));
  return memory;
}

Value* VectorBuilder::toBFloat16(Value* value) {
  llvm::Type* words = typeOf(DType::Int32, widthOf(value));
  const auto word = [&](std::uint32_t bits) { return llvm::ConstantInt::get(words, bits); };
  Value* bits = CreateBitCast(value, words);
  Value* rounded = CreateLShr(CreateAdd(CreateAdd(bits, word(0x7FFF)), CreateAnd(CreateLShr(bits, 16), 1)), 16);
  return CreateTrunc(CreateSelect(CreateFCmpUNO(value, value), word(0x7FC0), rounded),
                     typeOf(DType::BFloat16, widthOf(value)));
}

Value* VectorBuilder::convert(Value* value, DType from, DType to) {
  const int width = widthOf(value);
  llvm::Type* target = typeOf(to, width);
  llvm::Type* floats = typeOf(DType::Float32, width);
  if (from == to) return value;
  if (from == DType::Float16) return convert(CreateFPExt(value, floats), DType::Float32, to);
  if (from == DType::BFloat16)
    return convert(CreateBitCast(CreateShl(CreateZExt(value, typeOf(DType::Int32, width)), 16), floats), DType::Float32,
                   to);
  if (to == DType::Float16) return CreateFPTrunc(convert(value, from, DType::Float32), target);
  if (to == DType::BFloat16) return toBFloat16(convert(value, from, DType::Float32));
  if (to == DType::Bool) return arithmetic(ScalarOp::NotEqual, value, llvm::Constant::getNullValue(value->getType()));
  const bool isSigned = from > DType::UInt8;
  if (!rt::isFloating(from)) {
    if (!rt::isFloating(to)) return CreateIntCast(value, target, isSigned);
    return isSigned ? CreateSIToFP(value, target) : CreateUIToFP(value, target);
  }
  if (rt::isFloating(to)) return CreateFPCast(value, target);
  const bool isNarrow = to == DType::Int32;
  llvm::Type* const integers = typeOf(isNarrow ? DType::Int32 : DType::Int64, width);
  Value* fits = CreateFCmpOLT(CreateUnaryIntrinsic(intrinsic::fabs, value),
                              llvm::ConstantFP::get(value->getType(), isNarrow ? 0x1p31 : 0x1p63));
  Value* lowest = llvm::ConstantInt::getSigned(integers, isNarrow ? INT32_MIN : INT64_MIN);
  return CreateTrunc(CreateSelect(fits, CreateFPToSI(value, integers), lowest), target);
}

Value* VectorBuilder::scale(Value* value, Value* exponent) {
  const int width = widthOf(value);
  if (Host::get().hasAvx512 && width >= 16) {
    constexpr int kCurrentRounding = 4;
    std::vector<Value*> parts;
    for (int first = 0; first < width; first += 16) {
      Value* piece = part(value, first, 16);
      parts.push_back(
          CreateIntrinsic(intrinsic::x86_avx512_mask_scalef_ps_512, {},
                          {piece, part(exponent, first, 16), piece, getInt16(0xFFFF), getInt32(kCurrentRounding)}));
    }
    return parts.size() == 1 ? parts.front() : llvm::concatenateVectors(*this, parts);
  }
  llvm::Type* words = typeOf(DType::Int32, width);
  Value* whole = CreateBitCast(CreateFAdd(exponent, llvm::ConstantFP::get(value->getType(), 0x1.8p23)), words);
  Value* half = CreateLShr(whole, 1);
  const auto powerOfTwo = [&](Value* power) {
    return CreateBitCast(CreateShl(CreateAdd(power, llvm::ConstantInt::get(words, 127)), 23), value->getType());
  };
  return CreateFMul(CreateFMul(value, powerOfTwo(half)), powerOfTwo(CreateSub(whole, half)));
}

// Null if SLEEF has no such function for this processor, or the vectors are narrower than a register.
Value* VectorBuilder::callOnVectors(const ir::LibraryFunction& function, Value* a, Value* b) {
  const bool isDouble = a->getType()->getScalarType()->isDoubleTy();
  const int lanes = Host::get().lanes / (isDouble ? 2 : 1);
  const void* code = widthOf(a) >= lanes ? Host::get().vectorFunction(function.name, isDouble) : nullptr;
  if (!code) return nullptr;
  std::vector<Value*> parts;
  for (int first = 0; first < widthOf(a); first += lanes) {
    std::vector<Value*> arguments{part(a, first, lanes)};
    if (function.binary) arguments.push_back(part(b, first, lanes));
    llvm::Type* type = arguments.front()->getType();
    parts.push_back(CreateCall(llvm::FunctionType::get(type, std::vector(arguments.size(), type), false),
                               imported(std::string(function.name) + (isDouble ? ".doubles" : ".floats"), code),
                               arguments));
  }
  return parts.size() == 1 ? parts.front() : llvm::concatenateVectors(*this, parts);
}

Value* VectorBuilder::callOnEachLane(const ir::LibraryFunction& function, Value* a, Value* b) {
  Value* first = allocate(a->getType());
  Value* second = allocate(b->getType());
  CreateAlignedStore(a, first, llvm::Align(8));
  CreateAlignedStore(b, second, llvm::Align(8));
  const bool isDouble = a->getType()->getScalarType()->isDoubleTy();
  Value* loop = isDouble ? imported("each_double", reinterpret_cast<void*>(&callOnLanes<double>))
                         : imported("each_float", reinterpret_cast<void*>(&callOnLanes<float>));
  auto* signature = llvm::FunctionType::get(getVoidTy(), {getPtrTy(), getPtrTy(), getPtrTy(), getInt64Ty()}, false);
  CreateCall(signature, loop, {imported(std::string(function.name), &function), first, second, getInt64(widthOf(a))});
  return CreateAlignedLoad(a->getType(), first, llvm::Align(8));
}

// The call is skipped if no lane needs it.
Value* VectorBuilder::call(const ir::LibraryFunction& function, Value* a, Value* b, Value* needed) {
  llvm::BasicBlock* before = GetInsertBlock();
  auto* calling = llvm::BasicBlock::Create(getContext(), "call", before->getParent());
  auto* after = llvm::BasicBlock::Create(getContext(), "called", before->getParent());
  CreateCondBr(widthOf(needed) == 1 ? needed : CreateOrReduce(needed), calling, after);

  SetInsertPoint(calling);
  Value* results = callOnVectors(function, a, b);
  if (!results) results = callOnEachLane(function, a, b);
  CreateBr(after);

  SetInsertPoint(after);
  llvm::PHINode* merged = CreatePHI(a->getType(), 2);
  merged->addIncoming(llvm::Constant::getNullValue(a->getType()), before);
  merged->addIncoming(results, calling);
  return merged;
}

Value* VectorBuilder::arithmetic(ScalarOp op, Value* a, Value* b) {
  const bool real = a->getType()->isFPOrFPVectorTy();
  switch (op) {
    case ScalarOp::Add: return real ? CreateFAdd(a, b) : CreateAdd(a, b);
    case ScalarOp::Subtract: return real ? CreateFSub(a, b) : CreateSub(a, b);
    case ScalarOp::Multiply: return real ? CreateFMul(a, b) : CreateMul(a, b);
    case ScalarOp::Divide: return real ? CreateFDiv(a, b) : CreateSDiv(a, b);
    case ScalarOp::Negate: return real ? CreateFNeg(a) : CreateNeg(a);
    case ScalarOp::Less: return real ? CreateFCmpOLT(a, b) : CreateICmpSLT(a, b);
    case ScalarOp::LessEqual: return real ? CreateFCmpOLE(a, b) : CreateICmpSLE(a, b);
    case ScalarOp::Equal: return real ? CreateFCmpOEQ(a, b) : CreateICmpEQ(a, b);
    case ScalarOp::NotEqual: return real ? CreateFCmpUNE(a, b) : CreateICmpNE(a, b);
    case ScalarOp::And: return CreateAnd(a, b);
    case ScalarOp::Or: return CreateOr(a, b);
    case ScalarOp::Xor: return CreateXor(a, b);
    case ScalarOp::ShiftLeft: return CreateShl(a, b);
    case ScalarOp::ShiftRight: return CreateAShr(a, b);
    case ScalarOp::Abs: return CreateUnaryIntrinsic(intrinsic::fabs, a);
    case ScalarOp::Sqrt: return CreateUnaryIntrinsic(intrinsic::sqrt, a);
    case ScalarOp::Floor: return CreateUnaryIntrinsic(intrinsic::floor, a);
    case ScalarOp::Ceil: return CreateUnaryIntrinsic(intrinsic::ceil, a);
    case ScalarOp::Truncate: return CreateUnaryIntrinsic(intrinsic::trunc, a);
    case ScalarOp::RoundEven: return CreateUnaryIntrinsic(intrinsic::rint, a);
    case ScalarOp::CopySign: return CreateBinaryIntrinsic(intrinsic::copysign, a, b);
    case ScalarOp::Scale: return scale(a, b);
    default: throw std::logic_error("no code for the scalar operator " + std::string(ir::nameOf(op)));
  }
}

Value* VectorBuilder::apply(const ir::Scalar& scalar, DType from, std::array<Value*, 3> operands) {
  int width = 1;
  for (const Value* operand : operands) width = std::max(width, operand ? widthOf(operand) : 1);
  for (Value*& operand : operands) operand = operand ? widen(operand, width) : nullptr;
  const auto [a, b, c] = operands;
  switch (scalar.op) {
    case ScalarOp::Convert: return convert(a, from, scalar.type);
    case ScalarOp::Reinterpret: return CreateBitCast(a, typeOf(scalar.type, width));
    case ScalarOp::Select: return CreateSelect(a, b, c);
    case ScalarOp::MultiplyAdd: return CreateIntrinsic(intrinsic::fma, {a->getType()}, {a, b, c});
    case ScalarOp::Call: return call(ir::LibraryFunction::at(scalar.payload), a, b, c);
    default: return arithmetic(scalar.op, a, b);
  }
}

// Lanes that are not in use read as zero, and touch no memory.
Value* VectorBuilder::load(Value* address, DType dtype, Value* step, Lanes lanes) {
  const std::int64_t stride = knownStride(step);
  llvm::Type* element = memoryTypeOf(dtype);
  const llvm::Align alignment(rt::sizeOf(dtype));
  const auto vectorOf = [&](std::int64_t count) { return llvm::FixedVectorType::get(element, count); };
  Value* value = nullptr;
  if (stride == 0 || (stride == 1 && lanes.areAll())) {
    value = CreateAlignedLoad(stride == 0 ? element : vectorOf(lanes.width), address, alignment);
  } else if (stride <= kWidestShuffledStride) {
    const int span = static_cast<int>(stride);
    llvm::Type* whole = vectorOf(lanes.width * stride);
    value = CreateMaskedLoad(whole, address, alignment, mask(lanes, span, true), llvm::Constant::getNullValue(whole));
    if (stride > 1) value = CreateShuffleVector(value, llvm::createStrideMask(0, span, lanes.width));
  } else {
    llvm::Type* whole = vectorOf(lanes.width);
    value = CreateMaskedGather(whole, CreateGEP(element, address, steps(lanes.width, step)), alignment, mask(lanes),
                               llvm::Constant::getNullValue(whole));
  }
  return dtype == DType::Bool ? convert(value, DType::UInt8, dtype) : value;
}

void VectorBuilder::store(Value* value, Value* address, DType dtype, Value* step, Lanes lanes, bool isStreaming) {
  const std::int64_t stride = knownStride(step);
  const llvm::Align alignment(rt::sizeOf(dtype));
  value = widen(dtype == DType::Bool ? convert(value, dtype, DType::UInt8) : value, lanes.width);
  if (lanes.width == 1 || (stride == 1 && lanes.areAll())) {
    llvm::StoreInst* instruction = CreateAlignedStore(value, address, isStreaming ? llvm::Align(64) : alignment);
    if (isStreaming)
      instruction->setMetadata(llvm::LLVMContext::MD_nontemporal,
                               llvm::MDNode::get(getContext(), llvm::ConstantAsMetadata::get(getInt32(1))));
  } else if (!Host::get().hasAvx512 && !lanes.counted) {
    storeInPieces(value, address, dtype, step, lanes.active);
  } else if (stride <= kWidestShuffledStride) {
    const int span = static_cast<int>(stride);
    CreateMaskedStore(stride == 1 ? value : CreateShuffleVector(value, llvm::createReplicatedMask(span, lanes.width)),
                      address, alignment, mask(lanes, span));
  } else {
    CreateMaskedScatter(value, CreateGEP(memoryTypeOf(dtype), address, steps(lanes.width, step)), alignment,
                        mask(lanes));
  }
}

// Before AVX-512, a masked store takes dozens of cycles on AMD's processors.
void VectorBuilder::storeInPieces(Value* value, Value* address, DType dtype, Value* step, int count) {
  for (int first = 0; first < count;) {
    const int piece = knownStride(step) == 1 ? static_cast<int>(std::bit_floor<unsigned>(count - first)) : 1;
    CreateAlignedStore(part(value, first, piece),
                       CreateGEP(memoryTypeOf(dtype), address, CreateMul(step, getInt64(first))),
                       llvm::Align(rt::sizeOf(dtype)));
    first += piece;
  }
}

void VectorBuilder::fenceStreamingStores() { CreateFence(llvm::AtomicOrdering::SequentiallyConsistent); }

}  // namespace taper::fuser
