#include "fuser/inliner.h"

#include "fuser/fuser.h"

namespace taper::fuser {
namespace {

using ir::ScalarId;
using ir::ScalarOp;
using Remedy = Obstacle::Remedy;
using Rule = ir::TensorRule::Kind;

constexpr std::int64_t kLongestUnrolledReduction = 4;
constexpr std::int64_t kMostShares = 256;
constexpr std::int64_t kFewBlocks = 64;
constexpr std::int64_t kColumnsInBlock = 32;
constexpr std::int64_t kShortestSharedOnGpu = 1 << 13;
constexpr std::int64_t kSmallestSharedOnGpu = 1 << 20;

const rt::Layout& layoutOf(const ir::Value& tensor) { return *tensor.type.layout(); }

Affine addressOf(const rt::Dims& strides, const std::vector<Affine>& indices) {
  Affine address;
  for (std::int64_t dimension = 0; dimension < strides.size(); ++dimension)
    address.add(indices[dimension], strides[dimension]);
  return address;
}

// Whether a reduction has too few results to keep the threads busy. A GPU's block takes a row, or adjacent columns.
bool needsShares(const rt::Layout& input, const rt::Layout& output) {
  const std::int64_t length = input.count() / output.count();
  if (output.count() == 1 || input.device != rt::Device::Cuda)
    return output.count() == 1 && length >= kShortestSharedReduction;
  std::int64_t blocks = output.count();
  for (std::int64_t dimension = 0; dimension < input.rank(); ++dimension) {
    if (output.sizes[dimension] > 1 && input.strides[dimension] == 1) blocks = output.count() / kColumnsInBlock;
  }
  return blocks <= kFewBlocks && length >= kShortestSharedOnGpu && input.count() >= kSmallestSharedOnGpu;
}

// Gives a long reduction an outer loop whose iterations threads can share.
void splitIntoShares(Box& box) {
  const std::int64_t extent = box.axes.front().extent;
  for (std::int64_t shares = kMostShares; shares > 1 && box.axes.size() == 1; --shares) {
    if (extent % shares == 0) box.split(0, extent / shares);
  }
}

}  // namespace

// Loops of the same depth and extent get the same variable. So the loops of different results, and of a reduction and
// what uses it, have equal expressions wherever they compute the same thing.
std::vector<Variable> Inliner::bind(Box& box, int depth, bool canBeCut, Indices& indices) {
  Expressions& all = expressions();
  std::vector<Variable> variables;
  for (std::size_t axis = 0; axis < box.axes.size(); ++axis, ++depth) {
    Variable variable = 0;
    while (variable < std::ssize(all.extents) &&
           (all.depths[variable] != depth || all.extents[variable] != box.axes[axis].extent))
      ++variable;
    if (variable == kMostVariables) throw Obstacle{Remedy::GiveUp};
    if (variable == std::ssize(all.extents)) {
      all.depths.push_back(depth);
      all.extents.push_back(box.axes[axis].extent);
    }
    binders_[variable] = {&box, axis, canBeCut};
    indices[box.axes[axis].dimension].add(Affine::of(variable), box.axes[axis].step);
    variables.push_back(variable);
  }
  return variables;
}

void Inliner::assign(const ir::Value& tensor, int buffer, Box& box) {
  Indices indices;
  for (const std::int64_t start : box.starts) indices.push_back({start});
  std::vector<Variable> variables = bind(box, 0, true, indices);
  stage_.assignments.push_back(
      {std::move(variables), {buffer, addressOf(layoutOf(tensor).strides, indices)}, element(tensor, indices)});
}

std::int64_t Inliner::highest(const Affine& index) const {
  std::int64_t value = index.constant;
  for (const auto& [variable, factor] : index.terms) value += factor * (expressions().extents[variable] - 1);
  return value;
}

ScalarId Inliner::leaf(ScalarOp op, rt::DType dtype, const Access& access) {
  const auto [entry, isNew] = accessIds_.emplace(access, expressions().accesses.size());
  if (isNew) expressions().accesses.push_back(access);
  return scalars().add({.op = op, .type = dtype, .payload = entry->second});
}

ScalarId Inliner::element(const ir::Value& tensor, const Indices& indices) {
  if (const auto buffer = stored_.find(&tensor); buffer != stored_.end()) {
    return leaf(ScalarOp::Load, layoutOf(tensor).dtype, {buffer->second, addressOf(layoutOf(tensor).strides, indices)});
  }
  std::map<Indices, ScalarId>& known = elements_[&tensor];
  if (const auto found = known.find(indices); found != known.end()) return found->second;
  // A chain of stencils would otherwise be inlined at ever more places.
  if (known.size() >= mostCopies_ && !isView(*tensor.node)) throw Obstacle{Remedy::Store, &tensor};
  const ScalarId id = compute(*tensor.node, indices);
  return known[indices] = id;
}

ScalarId Inliner::compute(const ir::Node& node, const Indices& indices) {
  const rt::DType dtype = layoutOf(*node.result()).dtype;
  switch (node.op->tensorRule->kind) {
    case Rule::Pointwise: return scalars().convert(pointwise(node, indices), dtype);
    case Rule::Reduction: return scalars().convert(reduce(node, indices), dtype);
    case Rule::Restride: return view(node, indices);
    case Rule::Convert: return scalars().convert(broadcast(*node.operands.front(), indices), dtype);
    case Rule::Concatenate: return scalars().convert(concatenate(node, indices), dtype);
    default: return leaf(ScalarOp::Index, dtype, {0, indices.front()});
  }
}

ScalarId Inliner::broadcast(const ir::Value& operand, const Indices& indices) {
  if (const rt::Value* number = operand.constant()) return scalars().constant(*number, rt::exactType(number->tag()));
  if (!operand.type.layout())
    return scalars().add(
        {.op = ScalarOp::Parameter, .type = rt::exactType(operand.type.onlyTag()), .payload = stored_.at(&operand)});
  const rt::Dims& sizes = layoutOf(operand).sizes;
  Indices own(indices.end() - sizes.size(), indices.end());
  for (std::int64_t dimension = 0; dimension < sizes.size(); ++dimension) {
    if (sizes[dimension] == 1) own[dimension] = {};
  }
  return element(operand, own);
}

ScalarId Inliner::pointwise(const ir::Node& node, const Indices& indices) {
  const ir::PointwiseTypes types = ir::pointwiseTypes(node);
  std::vector<ScalarId> operands;
  for (const ir::Value* operand : node.operands) {
    const ScalarId rounded = scalars().convert(broadcast(*operand, indices), types.roundedTo[operands.size()]);
    operands.push_back(scalars().convert(rounded, types.compute));
  }
  return node.op->tensorRule->in(types.compute).build(scalars(), operands);
}

// A tensor that is not in memory is dense, so an address is a number whose digits are its indices. That holds term by
// term, as long as no digit carries into the next.
ScalarId Inliner::view(const ir::Node& node, const Indices& indices) {
  const ir::Value& base = *node.operands.front();
  const rt::Layout& layout = layoutOf(base);
  Affine address = addressOf(layoutOf(*node.result()).strides, indices);
  address.constant += node.operands.back()->constant()->asInt();
  if (const auto buffer = stored_.find(&base); buffer != stored_.end())
    return leaf(ScalarOp::Load, layout.dtype, {buffer->second, address});

  if (isView(*base.node)) throw Obstacle{Remedy::GiveUp};
  Indices digits(layout.rank());
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    const auto digitOf = [&](std::int64_t number) {
      return number / layout.strides[dimension] % layout.sizes[dimension];
    };
    Affine& digit = digits[dimension];
    digit.constant = digitOf(address.constant);
    for (const auto& [variable, factor] : address.terms) digit.add(Affine::of(variable), digitOf(factor));
    if (highest(digit) < layout.sizes[dimension]) continue;
    for (const auto& [variable, factor] : digit.terms) {
      const std::int64_t period = layout.sizes[dimension] / factor;
      const std::int64_t extent = expressions().extents[variable];
      if (layout.sizes[dimension] % factor != 0 || extent <= period || extent % period != 0) continue;
      throw Obstacle{Remedy::Split, &base, binders_[variable].box, binders_[variable].axis, period};
    }
    throw Obstacle{Remedy::Store, &base};
  }
  return element(base, digits);
}

ScalarId Inliner::concatenate(const ir::Node& node, Indices indices) {
  const std::int64_t dimension = rt::wrapDimension(node.operands.front()->constant()->asInt(), std::ssize(indices));
  Affine& index = indices[dimension];
  auto part = node.operands.begin() + 1;
  while (index.constant >= layoutOf(**part).sizes[dimension]) index.constant -= layoutOf(**part++).sizes[dimension];
  const std::int64_t overshoot = highest(index) - layoutOf(**part).sizes[dimension];
  if (overshoot < 0) return element(**part, indices);

  const auto [variable, factor] =
      *std::ranges::max_element(index.terms, {}, [](const auto& term) { return term.second; });
  const Binder binder = binders_[variable];
  const std::int64_t fitting = expressions().extents[variable] - (overshoot / factor + 1);
  throw Obstacle{binder.canBeCut ? Remedy::Cut : Remedy::Store, node.result(), binder.box, binder.axis,
                 std::max<std::int64_t>(fitting, 1)};
}

ScalarId Inliner::unrolled(const ir::Node& node, const Indices& indices, std::span<const Box::Axis> axes) {
  const rt::DType compute = rt::computeType(layoutOf(*node.operands.front()).dtype);
  if (axes.empty()) return scalars().convert(element(*node.operands.front(), indices), compute);
  ScalarId total = unrolled(node, indices, axes.subspan(1));
  Indices next = indices;
  for (std::int64_t count = 1; count < axes.front().extent; ++count) {
    next[axes.front().dimension].constant += axes.front().step;
    total = node.op->tensorRule->in(compute).build(scalars(), std::array{total, unrolled(node, next, axes.subspan(1))});
  }
  return total;
}

ScalarId Inliner::reduce(const ir::Node& node, Indices indices) {
  const rt::Layout& input = layoutOf(*node.operands.front());
  const rt::Layout& output = layoutOf(*node.result());
  const std::int64_t length = input.count() / output.count();
  const bool isShared = needsShares(input, output);
  const auto [entry, isNew] = reductionBoxes_.emplace(
      node.result(), Box::over(input, [&](std::int64_t dimension) { return output.sizes[dimension] == 1; }));
  Box& box = entry->second;
  if (isNew && isShared) splitIntoShares(box);
  if (length <= (unrolls_ ? kLongestUnrolledReduction : 1)) return unrolled(node, indices, box.axes);

  int depth = 0;
  for (const Affine& index : indices) {
    for (const auto& term : index.terms) depth = std::max(depth, expressions().depths[term.first] + 1);
  }
  const auto outerBinders = binders_;
  const std::vector<Variable> variables = bind(box, depth, false, indices);
  const rt::DType compute = rt::computeType(input.dtype);
  const ScalarId operand = scalars().convert(element(*node.operands.front(), indices), compute);
  binders_ = outerBinders;

  const auto fold = [&](ScalarId value, const Reduction& reduction) {
    std::vector<Reduction>& all = expressions().reductions;
    const std::int64_t id = std::ranges::find(all, reduction) - all.begin();
    if (id == std::ssize(all)) all.push_back(reduction);
    return scalars().add({ScalarOp::Reduce, compute, {value, ir::kNoScalar, ir::kNoScalar}, id});
  };
  const ir::TensorRule* rule = node.op->tensorRule;
  if (!isShared || variables.size() == 1) return fold(operand, {rule, variables});
  return fold(fold(operand, {rule, {variables.begin() + 1, variables.end()}}), {rule, {variables.front()}});
}

}  // namespace taper::fuser
