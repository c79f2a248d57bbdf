#include <llvm/IR/Module.h>

#include "interpreter/machine.h"
#include "jit/native/llvm/emitter.h"

namespace taper::jit::native {
namespace {

using llvm::Value;
using Kind = Node::Kind;
using rt::Tag;

// Freeing one of these cannot drop a generator.
constexpr Tags kLeaves = kScalars | only(Tag::Str) | only(Tag::Bytes) | only(Tag::ByteArray) | only(Tag::Tensor);

bool has(const Slots& sorted, SlotId slot) { return std::ranges::binary_search(sorted, slot); }

}  // namespace

Emitter::Emitter(Compiled& compiled, llvm::Module& module)
    : ValueBuilder(module.getContext(), compiled.unit->code().machine->heap),
      compiled_(compiled),
      unit_(*compiled.unit),
      machine_(*unit_.code().machine),
      module_(module),
      variables_(unit_.slots.size()),
      blocks_(unit_.nodes.size()),
      checkpoints_(unit_.nodes.size(), kNone) {}

void Emitter::run(const std::string& name) {
  begin(name);
  for (const NodeId id : unit_.order) {
    node_ = &unit_.nodes[id_ = id];
    SetInsertPoint(blockOf(id));
    checkpoint_ = checkpoints_[id] != kNone ? checkpoints_[id] : id;
    results_.clear(), consumed_.clear(), dropped_.clear();
    mayHaveChores_ = sharesOperands_ = false;
    emitNode();
  }
  finishExits();
  if (isRecursive_) addEntry(name);
}

llvm::AllocaInst* Emitter::addVariable(llvm::Type* type, std::size_t count) {
  llvm::BasicBlock& entry = function_->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(count == 1 ? type : llvm::ArrayType::get(type, count));
}

Emitter::Variable& Emitter::variableOf(SlotId slot) {
  Variable& variable = variables_[slot];
  if (variable.tag) return variable;
  variable = {addVariable(getInt8Ty()),
              addVariable(unit_.slots[slot].tags == only(Tag::Float) ? getDoubleTy() : getInt64Ty())};
  llvm::IRBuilder<> first(variable.tag->getParent(), std::next(variable.tag->getIterator()));
  first.CreateStore(tag(Tag::Unbound), variable.tag);
  first.CreateStore(llvm::Constant::getNullValue(variable.bits->getAllocatedType()), variable.bits);
  return variable;
}

Item Emitter::read(SlotId id, bool mayBeEmpty) {
  const Slot& slot = unit_.slots[id];
  Item item = slot.constant ? constant(*slot.constant) : Item{};
  item.isCounted = slot.constant ? !slot.isImmortal : slot.mayHoldReference();
  if (slot.constant) return item;
  const Variable& variable = variableOf(id);
  item.tags = mayBeEmpty ? slot.heldTags() : slot.tags;
  item.tag = std::has_single_bit(item.tags) ? static_cast<Value*>(getInt8(std::countr_zero(item.tags)))
                                            : CreateLoad(getInt8Ty(), variable.tag);
  item.bits = CreateBitCast(CreateLoad(variable.bits->getAllocatedType(), variable.bits), getInt64Ty());
  return item;
}

void Emitter::write(SlotId slot, const Item& item) {
  if (checkpoint_ != kNone && (unit_.slots[slot].isOwned || has(unit_.nodes[checkpoint_].held, slot))) haveEffect();
  const Variable& variable = variableOf(slot);
  CreateStore(item.tag, variable.tag);
  CreateStore(CreateBitCast(item.bits, variable.bits->getAllocatedType()), variable.bits);
}

Item Emitter::operand(std::size_t index) {
  Item item = read(node_->operands[index]);
  item.tags = node_->operandTags[index];
  if (std::has_single_bit(item.tags)) item.tag = getInt8(std::countr_zero(item.tags));
  return item;
}

bool Emitter::diesOn(const Edge* edge, SlotId slot) const {
  return !edge || !has(unit_.nodes[edge->to].held, slot) || std::ranges::count(node_->results, slot) != 0 ||
         std::ranges::count(edge->moves, slot, &Move::to) != 0;
}

// A slot that is about to go passes its own reference on.
Item Emitter::own(SlotId slot, Item item, const Edge* edge) {
  haveEffect();
  if (unit_.slots[slot].isOwned && !sharesOperands_ && diesOn(edge, slot) && std::ranges::count(consumed_, slot) == 0) {
    consumed_.push_back(slot);
  } else {
    retain(item);
  }
  return item;
}

Item Emitter::take(std::size_t index) {
  return own(node_->operands[index], operand(index), node_->edges.empty() ? nullptr : &node_->edges.back());
}

void Emitter::drop(const Item& item) {
  if (item.isCounted && (item.tags & kObjects) != 0) dropped_.push_back(item);
}

void Emitter::dropAll(const Edge* edge) {
  for (const SlotId slot : node_->held) {
    if (!unit_.slots[slot].isOwned || !diesOn(edge, slot)) continue;
    haveEffect();
    if (std::ranges::count(consumed_, slot) == 0) drop(read(slot, true));
    if (unit_.slots[slot].isOptional) CreateStore(tag(Tag::Unbound), variableOf(slot).tag);
  }
  for (const Item& item : dropped_) {
    haveEffect();
    release(item);
    mayHaveChores_ = mayHaveChores_ || !isWithin(item.tags, kLeaves);
  }
}

void Emitter::giveLoaded(Item item) {
  const Tags wanted = unit_.contexts[node_->context].code->registers[node_->instruction->result].tags();
  guard(hasTag(item, wanted));
  item.tags &= wanted;
  if (std::has_single_bit(item.tags)) item.tag = getInt8(std::countr_zero(item.tags));
  give(item);
}

llvm::BasicBlock* Emitter::blockOf(NodeId node) { return blocks_[node] ? blocks_[node] : blocks_[node] = addBlock(); }

void Emitter::follow(const Edge& edge) {
  const Node& to = unit_.nodes[edge.to];
  std::vector<std::pair<SlotId, Item>> writes;
  const bool areOwned = node_->keeper == Node::Keeper::Result;
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const SlotId slot = node_->results[index];
    Item item = results_[index];
    item.tags &= unit_.slots[slot].tags;
    if (has(to.held, slot)) writes.emplace_back(slot, item);
    if (has(to.held, slot) && unit_.slots[slot].isOwned && !areOwned) retain(item);
    if (!has(to.held, slot) && areOwned) drop(item);
  }
  for (const auto& [slot, from] : edge.moves) {
    if (!has(to.held, slot)) continue;
    Item item = read(from);
    item.tags &= unit_.slots[slot].tags;
    writes.emplace_back(slot, unit_.slots[slot].isOwned ? own(from, item, &edge) : item);
  }
  dropAll(&edge);
  for (const auto& [slot, item] : writes) write(slot, item);
  if (mayHaveChores_ && to.kind != Kind::Exit)
    guardTo(CreateIsNull(load(getInt8Ty(), pointer(&machine_.heap.choresPending), {"chores"})),
            {edge.to, to.instruction});
  if (to.entries == 1) checkpoints_[edge.to] = checkpoint_;
  CreateBr(blockOf(edge.to));
}

void Emitter::followIf(Value* condition, const Edge& edge) {
  llvm::BasicBlock* const yes = addBlock();
  llvm::BasicBlock* const no = addBlock();
  branch(condition, yes, no);
  SetInsertPoint(yes);
  const NodeId checkpoint = checkpoint_;
  follow(edge);
  checkpoint_ = checkpoint;
  consumed_.clear(), dropped_.clear();
  mayHaveChores_ = false;
  SetInsertPoint(no);
}

void Emitter::emitNode() {
  const std::vector<Edge>& edges = node_->edges;
  switch (node_->kind) {
    case Kind::Pass: break;
    case Kind::Poll: guardUninterrupted(); break;
    case Kind::Branch: followIf(truth(operand(0)), edges.front()); break;
    case Kind::Switch:
      for (const Edge& edge : std::span(edges).first(edges.size() - 1))
        followIf(CreateICmpEQ(operand(0).bits, word(edge.state)), edge);
      break;
    case Kind::Dispatch: return emitDispatch();
    case Kind::Inline: emitNumber() ? void() : emitObject(); break;
    case Kind::Lookup: emitLookup(); break;
    case Kind::Kernel: emitKernel(); break;
    case Kind::Call:
    case Kind::Resume: emitCall(); break;
    case Kind::Region: emitRegion(); break;
    case Kind::Return: return emitReturn();
    case Kind::Exit:
      return void(
          CreateBr(exitFor(node_->isUnreached ? Cause{id_, node_->instruction, interpreter::kUnusual} : Cause{id_})));
  }
  // Most instructions that are there for their effect give None.
  if (results_.size() < node_->results.size()) give(constant(rt::Value::none()));
  follow(edges.back());
}

}  // namespace taper::jit::native
