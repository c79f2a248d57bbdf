#include "ir/verifier.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

#include "ir/signature.h"
#include "ir/tensor_rule.h"
#include "ir/text.h"
#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/tensor/tensor.h"

namespace taper::ir {
namespace {

using Values = std::vector<std::unique_ptr<Value>>;

const Type kAnySlot = Type::any() | rt::Tag::Unbound;

bool isNumber(const Type& type) { return type.is(rt::Tag::Bool) || type.is(rt::Tag::Int) || type.is(rt::Tag::Float); }

class Verifier {
 public:
  Verifier(const Function& function, lang::Diagnostics& diagnostics) : function_(function), diagnostics_(diagnostics) {}

  bool run() {
    verifyBlock(function_.body);
    return valid_;
  }

 private:
  bool require(bool holds, const Node& node, std::string_view problem) {
    if (!holds) diagnostics_.error(node.span, "'{}' {}", node.op->name(), problem);
    valid_ = valid_ && holds;
    return holds;
  }

  void requireType(const Node& node, const Value& value, const Type& type) {
    if (!value.type.isSubtypeOf(type))
      require(false, node, fmt::format("needs {}, not {}", type.toString(), value.type.toString()));
  }

  void requireOperands(const Node& node, const std::vector<Type>& types) {
    if (node.operands.size() != types.size()) {
      require(false, node, fmt::format("needs {} operands, not {}", types.size(), node.operands.size()));
      return;
    }
    for (std::size_t index = 0; index < types.size(); ++index) requireType(node, *node.operands[index], types[index]);
  }

  void requireOperandsFor(const Node& node, const Values& receivers) {
    std::vector<Type> types;
    for (const auto& receiver : receivers) types.push_back(receiver->type);
    requireOperands(node, types);
  }

  void verifyBlock(const Block& block) {
    std::vector<const Value*> defined;
    const auto define = [&](const Values& values) {
      for (const auto& value : values) visible_.insert(defined.emplace_back(value.get()));
    };
    define(block.parameters);
    for (const auto& node : block.nodes) {
      const bool isLast = node == block.nodes.back();
      require(node->isTerminator() == isLast, *node, isLast ? "cannot end a block" : "must end its block");
      const auto isVisible = [&](const Value* operand) { return visible_.contains(operand); };
      if (require(std::ranges::all_of(node->operands, isVisible), *node, "uses a value that is out of scope"))
        verifyNode(*node);
      verifyRegions(*node);
      define(node->results);
    }
    for (const Value* value : defined) visible_.erase(value);
  }

  void verifyRegions(const Node& node) {
    if (node.regions.empty()) return;
    std::unordered_set<const Value*> outerValues;
    std::vector<const Node*> outerNodes;
    const auto isolate = [&] {
      if (node.isIsolated()) visible_.swap(outerValues), enclosing_.swap(outerNodes);
    };
    isolate();
    enclosing_.push_back(&node);
    for (const Block& region : node.regions) {
      const bool isHandler = node.form() == Form::Try && &region == &node.regions.back();
      const bool hasParameters = node.form() == Form::Loop || node.isIsolated();
      require(hasParameters || region.parameters.size() == (isHandler ? 1 : 0), node,
              "has a region with the wrong parameters");
      if (require(!region.nodes.empty(), node, "has an empty region")) verifyBlock(region);
    }
    enclosing_.pop_back();
    isolate();
  }

  void verifyPrimitive(const Node& node) {
    const Signature& signature = signatureOf(*node.op);
    if (!require(signature.admitsCount(node.operands.size()), node, "has the wrong number of operands")) return;
    for (std::size_t index = 0; index < node.operands.size(); ++index)
      requireType(node, *node.operands[index], signature.operand(index).bound(true));
    if (node.results.size() != 1) return;
    const Type bound = signature.result.bound(false);
    const Type& declared = node.result()->type;
    require(bound.tags() == declared.tags() || (declared.pattern() && declared.isSubtypeOf(bound)), node,
            fmt::format("gives {}, not {}", bound.toString(), declared.toString()));
    if (valid_ && declared.layout() && node.op->tensorRule) verifyLayout(node);
  }

  // The fuser trusts layouts, so each is checked against the operator's own kernel, run on abstract tensors. One that
  // depends on something that varies is checked as the program runs.
  void verifyLayout(const Node& node) {
    const TensorRule::Kind kind = node.op->tensorRule->kind;
    std::vector<rt::Value> operands;
    for (const Value* operand : node.operands) {
      const Type& type = operand->type;
      const bool isElement =
          kind == TensorRule::Kind::Pointwise || (kind == TensorRule::Kind::Convert && operands.empty());
      if (operand->constant() || type.layout()) {
        operands.push_back(type.layout() ? rt::Tensor::abstract(*type.layout()) : *operand->constant());
      } else if (!isElement || type.varies() ||
                 !require(isNumber(type), node, "has a layout that does not follow from its operands")) {
        return;
      } else {
        operands.push_back(rt::Value::ofScalar(type.onlyTag(), 1));
      }
    }
    const rt::AbstractScope abstract;
    rt::Value result;
    if (valid_ && !node.op->run(operands, result))
      require(false, node, "fails: " + rt::str(rt::takePending().argument));
    if (!valid_) return;
    const Type actual = result.is(rt::Tag::Tensor) ? Type(result.as<rt::Tensor>().layout) : Type(result.tag());
    require(actual == node.result()->type, node,
            fmt::format("gives {}, not {}", actual.toString(), node.result()->type.toString()));
  }

  // The results are distinct tensors that the region computes. A group holds only operators that have a rule, and a
  // `once` has one result, and only fixed layouts. A `replay` has those, and may hold groups and tuples too.
  void verifyIsolated(const Node& node) {
    const Block& region = node.regions.front();
    const bool isGroup = node.form() == Form::Group;
    const bool isReplay = node.form() == Form::Replay;
    require(isGroup || isReplay || node.results.size() == 1, node, "has the wrong number of results");
    const auto isKnown = [&](const auto& value) {
      return isGroup ? value->type.pattern() || isNumber(value->type) : value->type.layout() != nullptr;
    };
    const auto isComputed = [&](const Node& inner) {
      if (isReplay) return inner.form() == Form::Primitive || inner.form() == Form::Group;
      return (isGroup ? inner.op->tensorRule != nullptr : inner.form() == Form::Primitive) &&
             inner.results.size() == 1 && inner.result()->type.pattern() && isKnown(inner.result());
    };
    const auto belongs = [&](const auto& inner) {
      return isComputed(*inner) || inner->form() == Form::Constant || inner->form() == Form::Exit;
    };
    const auto isFresh = [&](const Value* result) {
      return result->node && isComputed(*result->node) && !result->node->op->has(kViews) &&
             std::ranges::count(region.terminator().operands, result) == 1;
    };
    require(!region.nodes.empty() && std::ranges::all_of(region.parameters, isKnown) &&
                std::ranges::all_of(region.nodes, belongs) &&
                std::ranges::all_of(region.terminator().operands, isFresh) &&
                std::ranges::all_of(node.results, isKnown),
            node, "may hold only tensors of known layout, and must compute each result");
  }

  static std::optional<std::size_t> resultCount(const Node& node) {
    if (!node.regions.empty()) return std::nullopt;
    if (node.form() == Form::Guard) return std::min<std::size_t>(node.results.size(), 1);
    return node.isTerminator() || node.form() == Form::Yield || node.form() == Form::GlobalSet ? 0 : 1;
  }

  void verifyNode(const Node& node) {
    if (!require(resultCount(node).value_or(node.results.size()) == node.results.size(), node,
                 "has the wrong number of results"))
      return;
    switch (node.form()) {
      case Form::Primitive: return verifyPrimitive(node);
      case Form::Constant:
        require(node.result()->type.is(node.attribute.tag()), node, "has the wrong type");
        return requireOperands(node, {});
      case Form::Block: return requireOperands(node, std::vector(node.operands.empty() ? 0 : 1, kAnySlot));
      case Form::Try:
      case Form::Unreachable: return requireOperands(node, {});
      case Form::If: return requireOperands(node, {rt::Tag::Bool});
      case Form::Group:
      case Form::Replay:
      case Form::Once: verifyIsolated(node); [[fallthrough]];
      case Form::Loop: return requireOperandsFor(node, node.regions.front().parameters);
      case Form::Call:
        if (node.callee->hasBody()) requireOperandsFor(node, node.callee->body.parameters);
        return;
      case Form::Dynamic:
        require(node.attribute.is(rt::Tag::Tuple), node, "needs an operation");
        return requireOperands(node, std::vector(node.operands.size(), Type::any()));
      case Form::Yield:
        require(function_.isGenerator, node, "is outside a generator");
        return requireOperands(node, {function_.result});
      case Form::Resume: return requireOperands(node, {rt::Tag::Generator});
      case Form::GlobalGet:
      case Form::GlobalSet:
        require(node.attribute.is(rt::Tag::Int) && node.attribute.asInt() >= 0, node, "needs a slot");
        return requireOperands(node, std::vector(node.form() == Form::GlobalSet ? 1 : 0, kAnySlot));
      case Form::Guard: return requireOperands(node, {node.results.empty() ? rt::Tag::Bool : kAnySlot});
      case Form::IsA:
      case Form::Cast:
      case Form::Refine: return requireOperands(node, {kAnySlot});
      case Form::Exit:
      case Form::Continue:
        if (!require(std::ranges::count(enclosing_, node.target) != 0, node, "names a node that does not enclose it"))
          return;
        if (node.form() == Form::Exit) return requireOperandsFor(node, node.target->results);
        if (require(node.target->form() == Form::Loop, node, "needs a loop"))
          requireOperandsFor(node, node.target->regions.front().parameters);
        return;
      case Form::Return:
        return requireOperands(node, std::vector(function_.isGenerator ? 1 : node.operands.size(), function_.result));
      case Form::Raise: return requireOperands(node, {rt::Tag::Instance});
    }
  }

  const Function& function_;
  lang::Diagnostics& diagnostics_;
  std::unordered_set<const Value*> visible_;
  std::vector<const Node*> enclosing_;
  bool valid_ = true;
};

}  // namespace

bool verify(const Function& function, lang::Diagnostics& diagnostics) { return Verifier(function, diagnostics).run(); }

void assertValid(const Function& function, std::string_view stage) {
  lang::Diagnostics diagnostics;
  if (verify(function, diagnostics)) return;
  throw std::logic_error(fmt::format("invalid IR after {}:\n{}{}", stage, diagnostics.render(), print(function)));
}

}  // namespace taper::ir
