// Single operations on scalars or vectors. An operand that is a scalar is broadcast to match the others.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "ir/scalar.h"

namespace taper::fuser {

// A vector's width, and how many of its first lanes are in use.
struct Lanes {
  int width = 1;
  int active = 1;
};

class VectorBuilder : public llvm::IRBuilder<> {
 public:
  using IRBuilder::IRBuilder;

  static int widthOf(const llvm::Value* value);
  llvm::Type* typeOf(rt::DType dtype, int width = 1);
  llvm::Type* memoryTypeOf(rt::DType dtype) { return dtype == rt::DType::Bool ? getInt8Ty() : typeOf(dtype); }
  llvm::Value* widen(llvm::Value* value, int width);
  llvm::Constant* constant(const rt::Value& number, rt::DType dtype);
  llvm::Constant* steps(int width, std::int64_t stride);  // 0, stride, 2 * stride...
  llvm::Constant* mask(Lanes lanes, int stride = 1);

  // Any operator but the leaves and Reduce. `from` is the type of the first operand.
  llvm::Value* apply(const ir::Scalar& scalar, rt::DType from, std::array<llvm::Value*, 3> operands);
  llvm::Value* convert(llvm::Value* value, rt::DType from, rt::DType to);

  // Elements `stride` apart, where 0 is one element for all lanes.
  llvm::Value* load(llvm::Value* address, rt::DType dtype, std::int64_t stride, Lanes lanes);
  void store(llvm::Value* value, llvm::Value* address, rt::DType dtype, std::int64_t stride, Lanes lanes,
             bool isStreaming);
  void fenceStreamingStores();

  llvm::Value* part(llvm::Value* vector, int first, int count);
  llvm::AllocaInst* allocate(llvm::Type* type);

 private:
  llvm::Value* arithmetic(ir::ScalarOp op, llvm::Value* a, llvm::Value* b);
  llvm::Value* scale(llvm::Value* value, llvm::Value* exponent);
  llvm::Value* call(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b, llvm::Value* needed);
  llvm::Value* callOnVectors(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b);
  llvm::Value* callOnEachLane(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b);
  llvm::Value* addressOf(const void* code) {
    return CreateIntToPtr(getInt64(std::bit_cast<std::uint64_t>(code)), getPtrTy());
  }
  llvm::Value* toBFloat16(llvm::Value* value);
};

}  // namespace taper::fuser
