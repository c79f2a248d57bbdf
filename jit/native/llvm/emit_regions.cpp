// A region of the tensor tier. A small one's guards become native code, which launches its kernels directly.
#include "jit/native/llvm/emitter.h"
#include "jit/tier.h"
#include "runtime/error.h"
#include "runtime/lending.h"

namespace taper::jit::native {
namespace {

using llvm::Value;
using rt::Tag;

bool runRegion(Shortcut* region, const rt::Value* inputs, rt::Value* outputs) noexcept {
  rt::takePending();
  std::uninitialized_default_construct_n(outputs, region->outputs.size());
  return region->run(inputs, outputs);
}

bool admits(const ir::Type* type, std::uint64_t tensor) noexcept {
  return type->admits(rt::Lent(Tag::Tensor, tensor).value);
}

bool launch(const fuser::Launcher* kernel, rt::Value* values, std::size_t operands, std::size_t count) noexcept {
  const std::span results(values + operands, count);
  std::ranges::uninitialized_default_construct(results);
  return kernel->launch({values, operands}, results) || (std::ranges::destroy(results), false);
}

}  // namespace

class Emitter::RegionEmitter {
 public:
  // Goes on to `missed`, holding nothing, if a guard fails or anything raises.
  RegionEmitter(Emitter& emitter, llvm::BasicBlock* missed) : out_(emitter), missed_(missed) {}

  // Leaves the outputs in the scratch, after the inputs.
  void run(const Shortcut& shortcut) {
    const ir::Block& body = shortcut.region->function.body;
    std::size_t widest = 0;
    for (const auto& node : body.nodes) widest = std::max(widest, node->operands.size() + node->results.size());
    values_ = out_.addVariable(out_.getInt64Ty(), 2 * widest + 2);
    for (std::size_t index = 0; index < body.parameters.size(); ++index)
      items_[body.parameters[index].get()] = out_.operand(index);
    for (auto kernel = shortcut.kernels.begin(); const auto& node : body.nodes) {
      if (node->form() == ir::Form::Group) {
        Value* const launches = out_.pointer(shortcut.launches);
        out_.store(out_.CreateAdd(out_.load(out_.getInt64Ty(), launches, kScratch), out_.word(1)), launches, kScratch);
        emitLaunch(*node, *kernel++);
      } else if (!node->isTerminator()) {
        emit(*node);
      }
    }
    for (std::size_t index = 0; index < shortcut.outputs.size(); ++index) {
      const Item& output = items_.at(body.terminator().operands[index]);
      if (std::erase_if(owned_, [&](const Item& each) { return each.bits == output.bits; }) == 0) out_.retain(output);
      out_.storeItem(output, out_.scratch(shortcut.inputs.size() + index), kScratch);
    }
    for (const Item& item : owned_) out_.release(item);
  }

 private:
  Value* place(std::size_t index) { return out_.offset(values_, index * sizeof(rt::Value)); }
  const Item& operand(const ir::Node& node, std::size_t index) const { return items_.at(node.operands[index]); }

  void require(Value* holds) {
    llvm::BasicBlock* const next = out_.addBlock();
    out_.branch(holds, next, missed_, Chance::Likely);
    out_.SetInsertPoint(next);
  }

  Item require(Item item, const ir::Type& type) {
    require(out_.hasTag(item, type.tags()));
    item.tags &= type.tags();
    if (std::has_single_bit(item.tags)) item.tag = out_.tag(type.onlyTag());
    if (type.pattern()) require(out_.call(admits, {out_.pointer(&type), item.bits}, Access::Reads));
    return item;
  }

  // From here on, a miss releases it first.
  Item own(const Item& item) {
    const InsertPointGuard here(out_);
    llvm::BasicBlock* const earlier = std::exchange(missed_, out_.addBlock("miss"));
    out_.SetInsertPoint(missed_);
    out_.release(item);
    out_.CreateBr(earlier);
    return owned_.emplace_back(item);
  }

  Value* pass(const ir::Node& node) {
    for (std::size_t index = 0; index < node.operands.size(); ++index)
      out_.storeItem(operand(node, index), place(index), kScratch);
    return values_;
  }

  void emitLaunch(const ir::Node& node, const fuser::Launcher* kernel) {
    const std::size_t count = node.operands.size();
    require(out_.call(launch, {out_.pointer(kernel), pass(node), out_.word(count), out_.word(node.results.size())}));
    for (std::size_t index = 0; index < node.results.size(); ++index)
      items_[node.results[index].get()] = own(out_.of(Tag::Tensor, out_.loadItem(place(count + index), kScratch).bits));
  }

  // What a region reads stays where it is, since the region changes nothing that is older than itself.
  Item compute(const ir::Node& node) {
    const std::string_view name = node.op->name();
    if (node.form() == ir::Form::Constant) return out_.constant(node.attribute);
    if (node.form() == ir::Form::Guard) return require(operand(node, 0), node.result()->type);
    if (node.form() == ir::Form::GlobalGet)
      return out_.loadItem(out_.pointer(out_.machine_.globals() + node.attribute.asInt()),
                           {"global", node.attribute.asInt()});
    if (name == "value.same") return out_.of(Tag::Bool, out_.areSame(operand(node, 0), operand(node, 1)));
    Value* const returned =
        out_.call(runOperator, {out_.pointer(node.op), pass(node), out_.word(node.operands.size())});
    Value* const tag = out_.CreateTrunc(out_.CreateExtractValue(returned, 1), out_.getInt8Ty());
    require(out_.CreateICmpNE(tag, out_.getInt8(interpreter::Returned::kRaised)));
    return require(own({tag, out_.CreateExtractValue(returned, 0), node.result()->type.tags()}), node.result()->type);
  }

  void emit(const ir::Node& node) {
    if (node.results.empty()) return require(out_.truth(operand(node, 0)));
    const Item item = compute(node);
    items_[node.result()] = item;
  }

  Emitter& out_;
  llvm::BasicBlock* missed_;
  Value* values_ = nullptr;
  std::unordered_map<const ir::Value*, Item> items_;
  std::vector<Item> owned_;
};

void Emitter::emitRegion() {
  const std::size_t first = node_->operands.size();
  llvm::BasicBlock* const usually = addBlock();
  llvm::BasicBlock* const after = addBlock();
  if (node_->shortcut->region) RegionEmitter(*this, usually).run(*node_->shortcut);
  CreateBr(node_->shortcut->region ? after : usually);
  SetInsertPoint(usually);
  publishFrame();
  guardTo(call(runRegion, {pointer(node_->shortcut.get()), passOperands(), scratch(first)}),
          {id_, node_->instruction, interpreter::kUnusual});
  CreateBr(after);
  SetInsertPoint(after);
  haveEffect();
  mayHaveChores_ = true;
  for (std::size_t index = 0; index < node_->results.size(); ++index) give(loadItem(scratch(first + index), kScratch));
}

}  // namespace taper::jit::native
