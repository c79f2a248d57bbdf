// A twin of a value has the same elements in another layout, and is there first: the value is only a copy of it, made
// for the sake of its strides. Operators that can read the twin do, which gives their own results twins. The copies
// that nothing needs are then dead.
#include <algorithm>

#include "ir/tensor_rule.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"

namespace taper::jit {
namespace {

using Int = std::int64_t;
using Rule = ir::TensorRule::Kind;
using rt::Dims;
using rt::Layout;

// A run of a dense tensor's dimensions that its twin crosses evenly too.
struct Axis {
  Int size;
  Int stride;
  Int twinStride;
};

std::vector<Axis> axesOf(const Layout& dense, const Layout& twin) {
  std::vector<Axis> axes;
  for (const Int dimension : rt::memoryOrder(dense.sizes, {&dense.strides, 1})) {
    Axis axis{dense.sizes[dimension], dense.strides[dimension], twin.strides[dimension]};
    if (axis.size == 1) continue;
    if (!axes.empty() && axes.back().twinStride == axis.twinStride * axis.size)
      axis.size *= axes.back().size, axes.pop_back();
    axes.push_back(axis);
  }
  return axes;
}

// Restates a view of a dense tensor as a view of its twin. An address in the former is a number whose digits are
// indices, and that holds term by term as long as no digit carries into the next.
bool translate(std::span<const Axis> axes, Layout& view, Int& shift) {
  Dims strides = Dims::filled(view.rank(), 0);
  Int start = 0;
  for (const Axis& axis : axes) {
    const auto digitOf = [&](Int address) { return address / axis.stride % axis.size; };
    Int highest = digitOf(shift);
    start += highest * axis.twinStride;
    for (Int dimension = 0; dimension < view.rank(); ++dimension) {
      strides[dimension] += digitOf(view.strides[dimension]) * axis.twinStride;
      highest += digitOf(view.strides[dimension]) * (view.sizes[dimension] - 1);
    }
    if (highest >= axis.size) return false;
  }
  view.strides = strides;
  shift = start;
  return true;
}

Layout permuted(const Layout& layout, const Dims& order) {
  Layout result = layout;
  for (Int place = 0; place < order.size(); ++place) {
    result.sizes[place] = layout.sizes[order[place]];
    result.strides[place] = layout.strides[order[place]];
  }
  return result;
}

// Negative if it has no dense dimension.
Int innermostOf(const Layout& layout) {
  for (Int dimension = layout.rank(); dimension-- > 0;) {
    if (layout.strides[dimension] == 1 && layout.sizes[dimension] > 1) return dimension;
  }
  return -1;
}

Dims orderEndingIn(Int last, Int rank) {
  Dims order;
  for (Int dimension = 0; dimension < rank; ++dimension) {
    if (dimension != last) order.append(dimension);
  }
  order.append(last);
  return order;
}

bool hasDenseRows(const Layout& pattern) { return pattern.rank() > 0 && pattern.strides[pattern.rank() - 1] == 1; }

class Propagator {
 public:
  explicit Propagator(ir::Function& function) : rewriter_(function) {}

  void run() {
    rewriter_.run([this](ir::Node& node) {
      if (!node.op->name().starts_with("tensor.") || !node.result()->type.pattern() ||
          std::ranges::count(node.result()->type.pattern()->sizes, 0) != 0)
        return false;
      if (isCopy(node)) return noteCopy(node), false;
      if (std::ranges::none_of(node.operands, [&](const ir::Value* operand) { return twins_.contains(operand); }))
        return false;
      if (node.op->has(ir::kViews)) return followView(node), false;
      if (isOp(&node, "tensor.take")) return takeFromTwin(node);
      return isOp(&node, "tensor.cat") ? concatenateTwins(node) : readTwins(node);
    });
  }

 private:
  ir::Value* twinOr(ir::Value* value) const { return twins_.contains(value) ? twins_.at(value) : value; }

  static bool isCopy(const ir::Node& node) {
    const Layout* source = isOp(&node, "tensor.convert") ? node.operands.front()->type.pattern() : nullptr;
    const Layout& result = *node.result()->type.pattern();
    return source && source->dtype == result.dtype && source->device == result.device &&
           source->sizes == result.sizes && node.operands[2]->constant();
  }

  // A copy that the program itself makes into another order is taken to be there for a reason.
  void noteCopy(ir::Node& node) {
    ir::Value*& source = node.operands.front();
    const ir::Node* maker = ownerOf(*source).node;
    if (twins_.contains(source) || isOp(maker, "tensor.convolve_packed") || isOp(maker, "tensor.multiply_packed") ||
        source->type.pattern()->liesLike(*node.result()->type.pattern())) {
      source = twinOr(source);
      twins_[node.result()] = filledOut(source);
    }
  }

  // The views of an expanded tensor's copy could not be restated, so its twin is a copy too, with the same rows.
  ir::Value* filledOut(ir::Value* twin) {
    const Layout* layout = twin->type.layout();
    const Int inner = layout ? innermostOf(*layout) : -1;
    if (inner < 0 || !layout->overlapsItself()) return twin;
    const Layout dense = Layout::dense(layout->dtype, layout->sizes, orderEndingIn(inner, layout->rank()));
    return rewriter_.add("tensor.convert", {twin, rt::Value::ofDType(dense.dtype), nullptr, dense.strides});
  }

  // With the twin's innermost dimension last, whole rows are taken.
  bool takeFromTwin(ir::Node& node) {
    const Layout* twin = twinOr(node.operands[0])->type.layout();
    const Layout* result = node.result()->type.layout();
    const ir::Node* indices = node.operands[2]->node;
    if (!twin || !result || result->rank() != twin->rank() || !node.operands[1]->constant() ||
        !isOp(indices, "tuple.new") || indices->operands.size() != 1)
      return false;
    const Int inner = innermostOf(*twin);
    const Int dimension = node.operands[1]->constant()->asInt();
    if (inner < 0 || inner >= dimension) return false;
    const Dims order = orderEndingIn(inner, twin->rank());
    Layout taken = Layout::dense(result->dtype, result->sizes, order);
    taken.tracking = result->tracking;
    Layout rows = Layout::contiguous(taken.dtype, permuted(taken, order).sizes).on(result->device);
    rows.tracking = taken.tracking;
    ir::Value* source = rewriter_.view(twinOr(node.operands[0]), permuted(*twin, order));
    return adopt(
        node, rewriter_.view(rewriter_.add("tensor.take", {source, dimension - 1, node.operands[2], node.operands[3]},
                                           ir::Type(rows)),
                             taken));
  }

  void followView(const ir::Node& node) {
    ir::Value* base = node.operands.front();
    ir::Value* twin = twinOr(base);
    if (!isOp(&node, "tensor.restride") || !node.result()->type.layout() || !node.operands.back()->constant() ||
        !base->type.layout() || !base->type.layout()->isDense() || !twin->type.layout())
      return;
    Layout view = *node.result()->type.layout();
    Int shift = node.operands.back()->constant()->asInt();
    if (translate(axesOf(*base->type.layout(), *twin->type.layout()), view, shift))
      twins_[node.result()] = rewriter_.view(twin, view, shift);
  }

  bool adopt(const ir::Node& node, ir::Value* twin) {
    rewriter_.replace(*node.result(), twin);
    if (ir::Value* copy = rewriter_.current(node.result()); copy != twin) twins_[copy] = twin;
    return true;
  }

  bool readTwins(ir::Node& node) {
    const bool wantsRows =
        isOp(&node, "tensor.multiply_packed") || isOp(&node, "tensor.matmul") || isOp(&node, "tensor.attend");
    if (!wantsRows && !node.op->tensorRule && !isOp(&node, "tensor.convolve_packed")) return false;
    std::vector<ir::Value*> operands = node.operands;
    for (ir::Value*& operand : operands) {
      if (twins_.contains(operand) && (!wantsRows || hasDenseRows(*twinOr(operand)->type.pattern())))
        operand = twinOr(operand);
    }
    // The other operators' results are laid out alike whatever their operands' strides.
    if (!isOp(&node, "tensor.attend") && (!node.op->tensorRule || node.op->tensorRule->kind != Rule::Pointwise))
      return node.operands = operands, false;
    const std::optional<Layout> example = Rewriter::infer(*node.op, operands);
    if (!example) return false;
    const ir::Type type(ir::generaliseDense(*example, node.result()->type.pattern()->sizes));
    if (type == node.result()->type) return node.operands = operands, false;
    return adopt(node, rewriter_.add(node.op->name(), {operands.begin(), operands.end()}, type));
  }

  // The result of `cat` is contiguous, so its parts are viewed in the twin's order, and it is viewed back.
  bool concatenateTwins(ir::Node& node) {
    const auto parts = std::span(node.operands).subspan(1);
    const Layout* result = node.result()->type.layout();
    const auto isUsable = [&](ir::Value* part) {
      const Layout* layout = twinOr(part)->type.layout();
      return layout && layout->rank() == result->rank();
    };
    if (!result || !node.operands.front()->constant() || !std::ranges::all_of(parts, isUsable)) return false;
    const Layout& model =
        *twinOr(*std::ranges::find_if(parts, [&](ir::Value* part) { return twins_.contains(part); }))->type.layout();
    const Dims order = rt::memoryOrder(model.sizes, {&model.strides, 1});
    if (hasDenseRows(model) || order[order.size() - 1] == order.size() - 1 ||
        model.sizes[order[order.size() - 1]] == 1) {
      for (ir::Value*& part : parts) part = twinOr(part);
      return false;
    }
    const Int dimension = rt::wrapDimension(node.operands.front()->constant()->asInt(), result->rank());
    std::vector<Rewriter::Operand> operands{std::ranges::find(order, dimension) - order.begin()};
    for (ir::Value* part : parts)
      operands.emplace_back(rewriter_.view(twinOr(part), permuted(*twinOr(part)->type.layout(), order)));
    Layout whole = Layout::dense(result->dtype, result->sizes, order);
    whole.tracking = result->tracking;
    return adopt(node, rewriter_.view(rewriter_.add("tensor.cat", operands), whole));
  }

  Rewriter rewriter_;
  std::unordered_map<const ir::Value*, ir::Value*> twins_;
};

}  // namespace

void propagateLayouts(ir::Function& function) {
  Propagator(function).run();
  removeDeadCode(function);
}

}  // namespace taper::jit
