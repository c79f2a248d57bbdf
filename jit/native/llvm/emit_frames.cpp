#include <llvm/IR/Module.h>

#include "interpreter/generator.h"
#include "jit/native/llvm/emitter.h"
#include "runtime/error.h"
#include "runtime/offsets.h"

namespace taper::jit::native {
namespace {

using interpreter::CallStack;
using interpreter::Frame;
using interpreter::Returned;
using llvm::Value;

constexpr Area kCalls{"calls"};

Returned callAt(const interpreter::Position* from, const rt::Value* arguments) noexcept {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
  Code& caller = *const_cast<Code*>(from->code);
  rt::Value result;
  const bool succeeded = caller.machine->callAt(caller, *from->at, {arguments, from->at->operandCount}, result);
  return Returned::of(succeeded, result);
}

Returned resume(rt::Object* generator) noexcept {
  rt::Value item;
  const bool succeeded = rt::guarded([&] { item = static_cast<interpreter::Generator*>(generator)->resume(); });
  return Returned::of(succeeded, item);
}

// Each half by itself.
std::uint64_t deeper(std::uint64_t a, std::uint64_t b) {
  return std::max(a & UINT32_MAX, b & UINT32_MAX) | std::max(a >> 32U, b >> 32U) << 32U;
}

}  // namespace

Returned Emitter::runOperator(const ir::OpDef* op, const rt::Value* operands, std::size_t count) noexcept {
  rt::Value result;
  const bool succeeded = op->run({operands, count}, result);
  return Returned::of(succeeded, result);
}

llvm::Function* Emitter::addFunction(const std::string& name, llvm::FunctionType* type) {
  llvm::Function* const function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module_);
  function->setDoesNotThrow();
  function->setUWTableKind(llvm::UWTableKind::Async);
  SetInsertPoint(llvm::BasicBlock::Create(getContext(), "entry", function));
  return function;
}

// A function that calls itself does so through a body that takes the caller, the depth and each argument in registers.
void Emitter::begin(const std::string& name) {
  const std::size_t count = unit_.code().function->body.parameters.size();
  std::size_t widest = 0;
  bool calls = false;
  for (const NodeId id : unit_.order) {
    const Node& node = unit_.nodes[id];
    isRecursive_ = isRecursive_ || (!unit_.loop && node.callee == &unit_.code());
    calls = calls || node.kind == Node::Kind::Call || node.kind == Node::Kind::Dispatch;
    widest = std::max(widest, node.operands.size() + node.results.size());
  }
  std::vector<llvm::Type*> parameters(unit_.loop ? 0 : 1, getPtrTy());
  if (isRecursive_) parameters.push_back(getInt64Ty());
  for (std::size_t index = 0; isRecursive_ && index < count; ++index)
    parameters.insert(parameters.end(), {getInt8Ty(), getInt64Ty()});
  llvm::Type* const result = unit_.loop ? static_cast<llvm::Type*>(getInt32Ty()) : returnedType();
  function_ = addFunction(isRecursive_ ? name + ".body" : name, llvm::FunctionType::get(result, parameters, false));
  if (isRecursive_) function_->setLinkage(llvm::Function::InternalLinkage);
  frame_ = addVariable(getPtrTy(), sizeof(Frame) / sizeof(void*));
  scratch_ = addVariable(getInt64Ty(), 2 * widest + 2);
  caller_ = isRecursive_ ? static_cast<Value*>(function_->getArg(0))
                         : load(getPtrTy(), pointer(&machine_.calls.innermost), kCalls);
  depth_ = isRecursive_ ? static_cast<Value*>(function_->getArg(1))
                        : load(getInt64Ty(), pointer(&machine_.calls.depth), kCalls);
  store(caller_, offset(frame_, offsetof(Frame, caller)), kScratch);

  node_ = &unit_.nodes.front();
  const Slots& registers = unit_.contexts.front().registers;
  for (const SlotId slot : unit_.loop ? node_->held : Slots())
    write(slot, loadItem(pointer(compiled_.buffer() + slot), kScratch));
  for (std::size_t index = 0; !unit_.loop && index < count; ++index) {
    if (registers[index] == kNone) continue;
    write(registers[index], isRecursive_ ? Item{function_->getArg(2 + 2 * index), function_->getArg(3 + 2 * index)}
                                         : loadItem(offset(function_->getArg(0), index * sizeof(rt::Value)), kScratch));
  }

  // The interpreter takes a call that might go too deep, and so finds just where it does.
  checkpoint_ = 0;
  std::uint64_t deepest = 0;
  for (const auto& context : unit_.contexts) deepest = deeper(deepest, context.depth);
  Value* const room =
      CreateSub(load(getInt64Ty(), pointer(&machine_.calls.limits), kCalls), CreateAdd(depth_, word(deepest)));
  guard(CreateIsNull(CreateAnd(room, CallStack::kSigns)));
  if (calls && !unit_.loop) guardUninterrupted();
  CreateBr(blockOf(0));
}

void Emitter::addEntry(const std::string& name) {
  llvm::Function* const entry = addFunction(name, llvm::FunctionType::get(returnedType(), {getPtrTy()}, false));
  std::vector<Value*> arguments{load(getPtrTy(), pointer(&machine_.calls.innermost), kCalls),
                                load(getInt64Ty(), pointer(&machine_.calls.depth), kCalls)};
  for (std::size_t index = 0; arguments.size() < function_->arg_size(); ++index) {
    const Item argument = loadItem(offset(entry->getArg(0), index * sizeof(rt::Value)), kScratch);
    arguments.insert(arguments.end(), {argument.tag, argument.bits});
  }
  CreateRet(CreateCall(function_, arguments));
}

// For a jump from the block in hand.
llvm::BasicBlock* Emitter::exitFor(const Cause& cause) {
  llvm::PHINode*& number = exits_[cause.resume];
  if (!number) number = llvm::PHINode::Create(getInt32Ty(), 1, "cause", addBlock("exit"));
  number->addIncoming(getInt32(compiled_.causes.size()), GetInsertBlock());
  compiled_.causes.push_back(cause);
  return number->getParent();
}

// Exits hold much the same slots, so they share the code that saves them. It is a tree, with the commonest at its root.
llvm::PHINode* Emitter::saveSlots(std::span<const ExitList> exits, std::size_t saved) {
  llvm::PHINode* const cause = llvm::PHINode::Create(getInt32Ty(), 2, "cause", addBlock("save"));
  const Slots& first = exits.front().first;
  const Slots& last = exits.back().first;
  const std::size_t shared = std::ranges::mismatch(first, last).in1 - first.begin();
  for (auto next = exits.begin(); next != exits.end();) {
    const auto end = std::find_if(next + 1, exits.end(), [&](const ExitList& each) {
      return next->first.size() == shared || each.first[shared] != next->first[shared];
    });
    llvm::PHINode* const inner = next->first.size() == shared ? next->second : saveSlots({next, end}, shared);
    SetInsertPoint(inner->getParent());
    cause->addIncoming(inner, GetInsertBlock());
    CreateBr(cause->getParent());
    next = end;
  }
  SetInsertPoint(cause->getParent());
  for (const SlotId slot : std::span(first).subspan(saved, shared - saved)) {
    const Item item = read(slot, true);
    if (unit_.slots[slot].object == kNone || (item.tags & kScalars) != 0)
      store(item.bits, offset(pointer(compiled_.buffer() + slot), rt::Offsets::kBits), kScratch);
    if (!std::has_single_bit(item.tags))
      store(item.tag, offset(pointer(compiled_.buffer() + slot), rt::Offsets::kTag), kScratch);
  }
  return cause;
}

void Emitter::finishExits() {
  std::vector<int> uses(unit_.slots.size());
  std::vector<ExitList> exits;
  for (const auto& [id, number] : exits_) {
    for (const SlotId slot : exits.emplace_back(unit_.nodes[id].held, number).first) ++uses[slot];
  }
  for (ExitList& each : exits)
    std::ranges::stable_sort(each.first, std::greater(), [&](SlotId slot) { return uses[slot]; });
  std::ranges::stable_sort(exits, {}, &ExitList::first);
  llvm::PHINode* const cause = saveSlots(exits, 0);
  SetInsertPoint(cause->getParent());
  if (unit_.loop) return void(CreateRet(cause));
  store(caller_, pointer(&machine_.calls.innermost), kCalls);
  store(depth_, pointer(&machine_.calls.depth), kCalls);
  CreateRet(call(compiled_.finish, {pointer(&compiled_), cause}));
}

void Emitter::guardTo(Value* holds, const Cause& cause) {
  if (holds == getTrue()) return;
  llvm::BasicBlock* const next = addBlock();
  branch(holds, next, exitFor(cause), Chance::Likely);
  SetInsertPoint(next);
}

void Emitter::guard(Value* holds, std::uint8_t doubt) {
  if (checkpoint_ == kNone) throw std::logic_error("a guard follows an effect");
  guardTo(holds, {checkpoint_, node_->instruction, doubt});
}

void Emitter::guardUninterrupted() {
  llvm::LoadInst* const requested = load(getInt8Ty(), pointer(machine_.heap.interruption), {"interrupt"});
  requested->setVolatile(true);
  guard(CreateIsNull(requested));
}

void Emitter::markPosition() { store(pointer(&node_->position), offset(frame_, offsetof(Frame, position)), kScratch); }

void Emitter::publishFrame() {
  markPosition();
  store(frame_, pointer(&machine_.calls.innermost), kCalls);
  store(CreateAdd(depth_, word(unit_.contexts[node_->context].depth)), pointer(&machine_.calls.depth), kCalls);
}

Value* Emitter::scratch(std::size_t index) { return offset(scratch_, index * sizeof(rt::Value)); }

Value* Emitter::passOperands() {
  for (std::size_t index = 0; index < node_->operands.size(); ++index)
    storeItem(operand(index), scratch(index), kScratch);
  return scratch_;
}

void Emitter::takeReturned(Value* returned, bool hasEffects) {
  Value* const own = CreateTrunc(CreateExtractValue(returned, 1), getInt8Ty());
  Value* const succeeded = CreateICmpNE(own, getInt8(Returned::kRaised));
  guardTo(succeeded, {id_, node_->instruction, 0, true});
  if (hasEffects) haveEffect();
  mayHaveChores_ = node_->isHazard;
  if (!node_->results.empty()) give({own, CreateExtractValue(returned, 0), unit_.slots[node_->results.front()].tags});
}

void Emitter::emitCall() {
  Code* const callee = node_->callee;
  if (isRecursive_ && callee == &unit_.code()) {
    markPosition();
    std::vector<Value*> arguments{frame_, CreateAdd(depth_, word(unit_.contexts[node_->context].depth))};
    for (std::size_t index = 0; index < node_->operands.size(); ++index)
      arguments.insert(arguments.end(), {operand(index).tag, operand(index).bits});
    return takeReturned(CreateCall(function_, arguments), true);
  }
  publishFrame();
  if (node_->kind == Node::Kind::Resume) return takeReturned(call(resume, {pointer(operand(0).bits)}), true);
  if (!callee) return takeReturned(call(callAt, {pointer(&node_->position), passOperands()}), true);
  takeReturned(
      call(returnedType(), load(getPtrTy(), pointer(&callee->entry), kCalls), {passOperands(), pointer(callee)}), true);
}

void Emitter::emitDispatch() {
  for (const Edge& edge : node_->edges) {
    if (edge.keys.empty()) return emitCall(), follow(edge);
    Value* matches = getTrue();
    for (std::size_t index = 0; index < edge.keys.size(); ++index) {
      const Item item = operand(index);
      const rt::DispatchKey key = edge.keys[index];
      matches = choose(
          CreateAnd(matches, hasTag(item, only(key.tag))),
          [&] { return CreateICmpEQ(dispatchId(item, key.tag), getInt32(key.id)); }, [&] { return getFalse(); });
    }
    followIf(matches, edge);
  }
  CreateBr(exitFor({checkpoint_, node_->instruction, interpreter::kUnusual}));
}

void Emitter::emitKernel() {
  const ir::OpDef& op = *node_->instruction->node->op;
  if (op.has(ir::kCallsScript | ir::kWorld)) publishFrame();
  takeReturned(call(runOperator, {pointer(&op), passOperands(), word(node_->operands.size())}),
               node_->isHazard || op.has(ir::kWrites | ir::kRandom));
}

void Emitter::emitReturn() {
  const Item result = take(0);
  dropAll(nullptr);
  Value* const pair = CreateInsertValue(llvm::PoisonValue::get(returnedType()), result.bits, 0);
  CreateRet(CreateInsertValue(pair, CreateZExt(result.tag, getInt64Ty()), 1));
}

}  // namespace taper::jit::native
