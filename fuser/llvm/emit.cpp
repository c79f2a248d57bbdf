#include "fuser/llvm/emit.h"

#include <llvm/IR/Module.h>

#include "fuser/llvm/host.h"
#include "fuser/llvm/vectors.h"

namespace taper::fuser {
namespace {

using ir::ScalarId;
using ir::ScalarOp;
using llvm::Value;
using Kind = Statement::Kind;

class NestEmitter {
 public:
  NestEmitter(const Kernel& kernel, const Nest& nest, llvm::Function& function, Imports& imports)
      : kernel_(kernel),
        expressions_(*nest.expressions),
        function_(function),
        builder_(llvm::BasicBlock::Create(function.getContext(), "entry", &function), imports) {
    for (std::size_t symbol = 0; symbol < kernel.symbols.primes.size(); ++symbol)
      symbols_.push_back(slot(std::ssize(kernel.buffers) + std::ssize(symbols_), builder_.getInt64Ty()));
    loadBuffers(nest.body);
    emit(nest.body);
    if (streams_) builder_.fenceStreamingStores();
    builder_.CreateRetVoid();
  }

 private:
  struct Accumulator {
    Value* value;
    rt::DType dtype;
    bool ownsLanes;  // Its lanes come from its own loop, and not from one around it.
  };

  Value* slot(std::int64_t buffer, llvm::Type* type) {
    return builder_.CreateLoad(type, builder_.CreateConstGEP1_64(builder_.getInt64Ty(), function_.getArg(0), buffer));
  }

  void loadBuffers(const Statements& statements) {
    for (const Statement& statement : statements) {
      if (statement.loop) loadBuffers(statement.loop->body);
      if ((statement.kind != Kind::Fetch && statement.kind != Kind::Store) ||
          buffers_.contains(statement.access.buffer))
        continue;
      const Buffer& buffer = kernel_.buffers[statement.access.buffer];
      buffers_[statement.access.buffer] =
          buffer.role == Buffer::Role::Row
              ? builder_.allocate(llvm::ArrayType::get(builder_.memoryTypeOf(buffer.dtype), buffer.count))
              : slot(statement.access.buffer, builder_.getPtrTy());
    }
  }

  Value* valueOf(ScalarId id) {
    if (id == ir::kNoScalar) return nullptr;
    const ir::Scalar& scalar = expressions_.scalars[id];
    return scalar.op == ScalarOp::Constant ? builder_.constant(expressions_.scalars.constantValue(id), scalar.type)
                                           : values_.at(id);
  }

  Value* numberOf(std::int64_t number) {
    const auto [factor, symbols] = kernel_.symbols.factorise(number);
    Value* product = builder_.getInt64(factor);
    for (const int symbol : symbols) product = builder_.CreateNSWMul(symbols_[symbol], product);
    return product;
  }

  // In the first lane.
  Value* valueOf(const Affine& affine) {
    Value* sum = nullptr;
    for (const auto& [variable, factor] : affine.terms) {
      if (expressions_.extents[variable] == 1) continue;
      Value* term =
          factor == 1 ? variables_.at(variable) : builder_.CreateNSWMul(variables_.at(variable), numberOf(factor));
      sum = sum ? builder_.CreateNSWAdd(sum, term) : term;
    }
    return !sum                   ? builder_.getInt64(affine.constant)
           : affine.constant == 0 ? sum
                                  : builder_.CreateNSWAdd(sum, builder_.getInt64(affine.constant));
  }

  Value* addressOf(const Access& access) {
    return builder_.CreateGEP(builder_.memoryTypeOf(kernel_.buffers[access.buffer].dtype), buffers_.at(access.buffer),
                              valueOf(access.address));
  }

  Value* strideOf(const Affine& affine) { return numberOf(lanes_.width > 1 ? affine.coefficient(vectorVariable_) : 0); }

  Value* compute(const ir::Scalar& scalar) {
    if (scalar.op == ScalarOp::Parameter) {
      const bool isBool = scalar.type == rt::DType::Bool;
      const rt::DType stored = isBool ? rt::DType::Int64 : scalar.type;
      return builder_.convert(slot(scalar.payload, builder_.typeOf(stored)), stored, scalar.type);
    }
    if (scalar.op == ScalarOp::Index) {
      const Affine& index = expressions_.accesses[scalar.payload].address;
      Value* stride = strideOf(index);
      return stride == builder_.getInt64(0) ? valueOf(index)
                                            : builder_.CreateAdd(builder_.widen(valueOf(index), lanes_.width),
                                                                 builder_.steps(lanes_.width, stride));
    }
    const auto [a, b, c] = scalar.operands;
    return builder_.apply(scalar, expressions_.scalars[a].type, {valueOf(a), valueOf(b), valueOf(c)});
  }

  const ir::TensorRule& ruleOf(ScalarId reduction) const {
    return *expressions_.reductions[expressions_.scalars[reduction].payload].rule;
  }

  Value* combine(ScalarId reduction, rt::DType dtype, Value* left, Value* right) {
    ir::ScalarGraph graph;
    const std::array parameters{graph.add({.op = ScalarOp::Parameter, .type = dtype, .payload = 0}),
                                graph.add({.op = ScalarOp::Parameter, .type = dtype, .payload = 1})};
    const ScalarId last = ruleOf(reduction).in(dtype).build(graph, parameters);
    std::vector<Value*> values{left, right};
    const auto operand = [&](ScalarId id) { return id == ir::kNoScalar ? nullptr : values[id]; };
    for (ScalarId id = 2; id <= last; ++id) {
      const auto [a, b, c] = graph[id].operands;
      values.push_back(builder_.apply(graph[id], graph[a].type, {operand(a), operand(b), operand(c)}));
    }
    return values[last];
  }

  void accumulate(ScalarId id) {
    Accumulator& accumulator = accumulators_.at(id);
    const ir::Scalar& scalar = expressions_.scalars[id];
    Value* next = combine(id, accumulator.dtype, accumulator.value,
                          builder_.convert(valueOf(scalar.operands[0]), scalar.type, accumulator.dtype));
    accumulator.value = accumulator.ownsLanes && !lanes_.areAll()
                            ? builder_.CreateSelect(builder_.mask(lanes_), next, accumulator.value)
                            : next;
  }

  Value* finish(ScalarId id) {
    auto [value, dtype, ownsLanes] = accumulators_.extract(id).mapped();
    for (int half = ownsLanes ? VectorBuilder::widthOf(value) / 2 : 0; half > 0; half /= 2) {
      value = combine(id, dtype, builder_.part(value, 0, half), builder_.part(value, half, half));
    }
    return builder_.convert(value, dtype, expressions_.scalars[id].type);
  }

  void prefetch(const Access& access) {
    const std::int64_t bytes = lanes_.active * rt::sizeOf(kernel_.buffers[access.buffer].dtype);
    for (std::int64_t offset = 0; offset < bytes; offset += 64) {
      // For reading, into the second-level cache.
      Value* line = builder_.CreateConstGEP1_64(builder_.getInt8Ty(), addressOf(access), offset);
      builder_.CreateIntrinsic(llvm::Intrinsic::prefetch, {builder_.getPtrTy()},
                               {line, builder_.getInt32(0), builder_.getInt32(2), builder_.getInt32(1)});
    }
  }

  void emit(const Statements& statements) {
    for (const Statement& statement : statements) {
      const Access& access = statement.access;
      const ScalarId id = statement.value;
      switch (statement.kind) {
        case Kind::Compute: values_[id] = compute(expressions_.scalars[id]); break;
        case Kind::Fetch:
          values_[id] =
              builder_.load(addressOf(access), expressions_.scalars[id].type, strideOf(access.address), lanes_);
          break;
        case Kind::Store:
          streams_ = streams_ || statement.isStreaming;
          builder_.store(valueOf(id), addressOf(access), expressions_.scalars[id].type, strideOf(access.address),
                         lanes_, statement.isStreaming);
          break;
        case Kind::Prefetch: prefetch(access); break;
        case Kind::Start: {
          Value* identity = builder_.constant(ruleOf(id).identityIn(statement.dtype), statement.dtype);
          accumulators_[id] = {builder_.widen(identity, std::max(statement.width, lanes_.width)), statement.dtype,
                               statement.width > 1};
          break;
        }
        case Kind::Accumulate: accumulate(id); break;
        case Kind::Finish: values_[id] = finish(id); break;
        case Kind::Loop: emit(*statement.loop);
      }
    }
  }

  void emitTrip(const Loop& loop, Value* trip, Lanes lanes) {
    const auto outer = std::tuple(lanes_, vectorVariable_);
    if (loop.width > 1) std::tie(lanes_, vectorVariable_) = std::tuple(lanes, loop.variable);
    variables_[loop.variable] = loop.width == 1 ? trip : builder_.CreateNSWMul(trip, builder_.getInt64(loop.width));
    emit(loop.body);
    std::tie(lanes_, vectorVariable_) = outer;
  }

  // Accumulators are all that one trip passes to the next.
  void emitTrips(const Loop& loop, Value* begin, Value* end, Lanes lanes) {
    auto* head = llvm::BasicBlock::Create(function_.getContext(), "head", &function_);
    auto* body = llvm::BasicBlock::Create(function_.getContext(), "body", &function_);
    auto* done = llvm::BasicBlock::Create(function_.getContext(), "done", &function_);
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    const auto carry = [&](Value* initial) {
      llvm::PHINode* phi = builder_.CreatePHI(initial->getType(), 2);
      phi->addIncoming(initial, before);
      return phi;
    };
    llvm::PHINode* trip = carry(begin);
    std::map<ScalarId, llvm::PHINode*> carried;
    for (auto& [id, accumulator] : accumulators_) accumulator.value = carried[id] = carry(accumulator.value);
    builder_.CreateCondBr(builder_.CreateICmpSLT(trip, end), body, done);

    builder_.SetInsertPoint(body);
    emitTrip(loop, trip, lanes);
    trip->addIncoming(builder_.CreateNSWAdd(trip, builder_.getInt64(1)), builder_.GetInsertBlock());
    for (const auto& [id, phi] : carried)
      phi->addIncoming(std::exchange(accumulators_.at(id).value, phi), builder_.GetInsertBlock());
    builder_.CreateBr(head);
    builder_.SetInsertPoint(done);
  }

  void emitSymbolic(const Loop& loop) {
    Value* extent = numberOf(loop.extent);
    Value* width = builder_.getInt64(loop.width);
    Value* whole = builder_.CreateUDiv(extent, width);
    Value* end = loop.isParallel
                     ? function_.getArg(2)
                     : builder_.CreateUDiv(builder_.CreateAdd(extent, builder_.getInt64(loop.width - 1)), width);
    emitTrips(loop, loop.isParallel ? static_cast<Value*>(function_.getArg(1)) : builder_.getInt64(0),
              builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, end, whole), {loop.width, loop.width});
    if (loop.extent % loop.width != 0)
      emitTrips(loop, whole, end, {loop.width, loop.width, builder_.CreateURem(extent, width)});
  }

  void emit(const Loop& loop) {
    if (kernel_.symbols.areIn(loop.extent)) return emitSymbolic(loop);
    const std::int64_t wholeTrips = loop.extent / loop.width;
    const Lanes all{loop.width, loop.width};
    const Lanes rest{loop.width, static_cast<int>(loop.extent % loop.width)};
    Value* whole = builder_.getInt64(wholeTrips);
    if (loop.isParallel && loop.trips() > 1) {
      Value* end = function_.getArg(2);
      emitTrips(loop, function_.getArg(1),
                rest.active == 0 ? end : builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, end, whole), all);
      if (rest.active != 0) emitTrips(loop, whole, end, rest);
      return;
    }
    if (wholeTrips > 1) emitTrips(loop, builder_.getInt64(0), whole, all);
    if (wholeTrips == 1) emitTrip(loop, builder_.getInt64(0), all);
    if (rest.active != 0) emitTrip(loop, whole, rest);
  }

  const Kernel& kernel_;
  const Expressions& expressions_;
  llvm::Function& function_;
  VectorBuilder builder_;
  std::vector<Value*> symbols_;
  std::map<int, Value*> buffers_;
  std::map<Variable, Value*> variables_;
  std::unordered_map<ScalarId, Value*> values_;
  std::map<ScalarId, Accumulator> accumulators_;
  Lanes lanes_;
  Variable vectorVariable_ = 0;
  bool streams_ = false;
};

}  // namespace

Imports emit(const Kernel& kernel, LLVMModuleRef module, const std::string& prefix) {
  Imports imports;
  llvm::IRBuilder<> types(llvm::unwrap(module)->getContext());
  auto* signature =
      llvm::FunctionType::get(types.getVoidTy(), {types.getPtrTy(), types.getInt64Ty(), types.getInt64Ty()}, false);
  for (std::size_t index = 0; index < kernel.nests.size(); ++index) {
    auto* function = llvm::Function::Create(signature, llvm::Function::ExternalLinkage, prefix + std::to_string(index),
                                            llvm::unwrap(module));
    function->setDoesNotThrow();
    function->addFnAttr("prefer-vector-width", std::to_string(32 * Host::get().lanes));
    const NestEmitter emitter(kernel, kernel.nests[index], *function, imports);
  }
  return imports;
}

}  // namespace taper::fuser
