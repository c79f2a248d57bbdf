// Single operations on scalars or vectors. An operand that is a scalar is broadcast to match the others.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "fuser/llvm/emit.h"
#include "ir/scalar.h"

namespace taper::fuser {

// A vector's width, and how many of its first lanes are in use.
struct Lanes {
  bool areAll() const { return active == width && !counted; }

  int width = 1;
  int active = 1;
  llvm::Value* counted = nullptr;  // How many, if that is known only as the kernel runs.
};

class VectorBuilder : public llvm::IRBuilder<> {
 public:
  VectorBuilder(llvm::BasicBlock* block, Imports& imports) : IRBuilder(block), imports_(imports) {}

  static int widthOf(const llvm::Value* value);
  llvm::Type* typeOf(rt::DType dtype, int width = 1);
  llvm::Type* memoryTypeOf(rt::DType dtype) { return dtype == rt::DType::Bool ? getInt8Ty() : typeOf(dtype); }
  llvm::Value* widen(llvm::Value* value, int width);
  llvm::Constant* constant(const rt::Value& number, rt::DType dtype);
  llvm::Value* steps(int width, llvm::Value* stride);  // 0, stride, 2 * stride...
  // Over elements of which every `stride`th belongs to a lane. It may cover those between two lanes in use as well.
  llvm::Value* mask(Lanes lanes, int stride = 1, bool coversGaps = false);

  // Any operator but the leaves and Reduce. `from` is the type of the first operand.
  llvm::Value* apply(const ir::Scalar& scalar, rt::DType from, std::array<llvm::Value*, 3> operands);
  llvm::Value* convert(llvm::Value* value, rt::DType from, rt::DType to);

  // Elements `step` apart, where 0 is one element for all lanes.
  llvm::Value* load(llvm::Value* address, rt::DType dtype, llvm::Value* step, Lanes lanes);
  void store(llvm::Value* value, llvm::Value* address, rt::DType dtype, llvm::Value* step, Lanes lanes,
             bool isStreaming);
  void fenceStreamingStores();

  llvm::Value* part(llvm::Value* vector, int first, int count);
  llvm::AllocaInst* allocate(llvm::Type* type);

 private:
  void storeInPieces(llvm::Value* value, llvm::Value* address, rt::DType dtype, llvm::Value* step, int count);
  llvm::Value* arithmetic(ir::ScalarOp op, llvm::Value* a, llvm::Value* b);
  llvm::Value* scale(llvm::Value* value, llvm::Value* exponent);
  llvm::Value* call(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b, llvm::Value* needed);
  llvm::Value* callOnVectors(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b);
  llvm::Value* callOnEachLane(const ir::LibraryFunction& function, llvm::Value* a, llvm::Value* b);
  llvm::Value* imported(const std::string& name, const void* address);
  llvm::Value* toBFloat16(llvm::Value* value);

  Imports& imports_;
};

}  // namespace taper::fuser
