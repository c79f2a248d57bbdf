#include "jit/tensor_tracer.h"

#include <fmt/core.h>

#include "ir/signature.h"
#include "ir/tensor_rule.h"
#include "runtime/sequences.h"

namespace taper::jit {
namespace {

using Int = std::int64_t;
using Rule = ir::TensorRule::Kind;
using rt::Tag;
using rt::Value;

const rt::Layout& layoutOf(const Value& tensor) { return tensor.as<rt::Tensor>().layout; }
bool hasRule(const ir::OpDef& op, Rule kind) { return op.tensorRule && op.tensorRule->kind == kind; }
bool isUnknown(const Value& value) { return Unknown::in(value) != nullptr; }

bool isTupleOf(const Value& tuple, std::span<const Value> items) {
  return tuple.is(Tag::Tuple) && std::ranges::equal(tuple.as<rt::Tuple>().items(), items, std::mem_fn(&Value::isSame));
}

// They would keep a `cat` from being fused.
void dropEmptyParts(std::vector<Value>& operands, const rt::Layout& result) {
  if (result.count() == 0 || rt::requiresGradient(result.tracking)) return;
  const auto hasItsType = [&](const Value& part) {
    return part.is(Tag::Tensor) && layoutOf(part).dtype == result.dtype;
  };
  if (std::all_of(operands.begin() + 1, operands.end(), hasItsType))
    std::erase_if(operands, [](const Value& part) { return part.is(Tag::Tensor) && layoutOf(part).count() == 0; });
}

// A size that varies is above 1, so it wins over 1 and has to equal any other.
void broadcastInto(std::span<Value> sizes, std::span<const Value> more) {
  for (std::size_t back = 1; back <= more.size(); ++back) {
    Value& size = sizes[sizes.size() - back];
    const Value& other = more[more.size() - back];
    if (size.isSame(Value::ofInt(1)) || (!isUnknown(other) && other.asInt() != 1)) size = other;
  }
}

// The operator has recorded this time's value of each number that varies.
void completeRecord(const ir::OpDef& op, std::span<const Value> operands, const Value& result, bool layoutVaries) {
  const bool isWrite = op.has(ir::kWrites);
  auto& tensor = (isWrite ? operands.front() : result).as<rt::Tensor>();
  const bool isTracked = rt::requiresGradient(tensor.layout.tracking);
  if (layoutVaries && (isTracked || op.has(ir::kViews)))
    throw Stop{"a size or an index varies while gradients are recorded"};
  if (!isTracked || isWrite || !op.derivative || !op.tensorRule) return;
  rt::Record& record = *rt::edgeOf(tensor).record;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (isUnknown(operands[index])) record.operands[record.resultCount + index].value = operands[index];
  }
}

// To the tensor that the graph knows.
void moveRecord(rt::Tensor& from, rt::Tensor& to) {
  rt::Edge edge = std::move(from.variable->edge);
  if (rt::Record::Operand& own = edge.record->operands.front(); own.isSaved) {
    own.value.as<rt::Tensor>().storage = to.storage;
    own.version = to.storage.version();
  }
  rt::setEdge(to, std::move(edge));
}

}  // namespace

Value TensorTracer::apply(const ir::OpDef& op, std::vector<Value>& operands, Place place) {
  if (op.has(ir::kWrites) && op.name() != "tensor.assign") throw Stop{"it writes to elements that it picks by index"};
  if (hasRule(op, Rule::Concatenate) && operands.size() == 2 && operands[1].is(Tag::Tuple)) {
    const std::vector<Value> parts = rt::itemsOf(operands[1]);
    operands.pop_back();
    operands.insert(operands.end(), parts.begin(), parts.end());
  }
  const auto isObjectFromOutside = [](const Value& value) { return isUnknown(value) && !exampleOf(value).isNumber(); };
  const auto isVarying = [this](const Value& value) { return isUnknown(value) || varies(value); };
  std::vector<Value> examples;
  bool layoutVaries = false;
  for (Value& operand : operands) {
    // Sizes are constants of the kernel, whatever their tuple's class.
    if (operand.is(Tag::Tuple)) operand = rt::Tuple::make(operand.as<rt::Tuple>().items());
    if (isObjectFromOutside(operand) || holds(operand, isObjectFromOutside))
      throw Stop{"it makes a tensor from an object from outside"};
    const bool isElement = isUnknown(operand) && op.tensorRule &&
                           ir::signatureOf(op).operand(examples.size()).bound(true).mayBe(Tag::Tensor);
    layoutVaries = layoutVaries || (!isElement && isVarying(operand)) || holds(operand, isVarying);
    examples.push_back(examplesWithin(operand));
  }
  Value result;
  if (!op.run(examples, result)) throw Stop{};
  if (result.is(Tag::Tuple) && op.computesTensors) throw Stop{"it factorises a matrix"};
  if (!result.is(Tag::Tensor) && !op.has(ir::kWrites)) return layoutVaries ? answer(op, operands, result) : result;

  if (rt::mode.records()) completeRecord(op, operands, result, layoutVaries);
  ++tensorsMade_;
  if (!op.has(ir::kViews)) region_.operators.push_back({&op, residual_.builder.span});
  if (op.has(ir::kWrites)) return overwrite(operands[0], operands[1]), result;
  History::Shapes& shapes = history_.merge(within(place, visits_[place]++), layoutOf(result));
  if (hasRule(op, Rule::Concatenate) && !layoutVaries) dropEmptyParts(operands, layoutOf(result));
  if (layoutVaries) return applyVarying(op, operands, layoutOf(result), shapes);
  if (op.has(ir::kViews)) return result;
  Value computed = compute(op, operands, layoutOf(result), layoutOf(result));
  if (result.as<rt::Tensor>().variable) moveRecord(result.as<rt::Tensor>(), computed.as<rt::Tensor>());
  return computed;
}

bool TensorTracer::varies(const Value& value) {
  return value.is(Tag::Tensor) && residual_.baseOf(value).value->type.varies();
}

// Emits a question about the layout of the first operand.
Value TensorTracer::ask(std::string_view name, std::vector<Value> operands, const Value& example) {
  const std::string path = fmt::format("{}({},{})", name, operands.front().bits(), operands.back().bits());
  return residual_.observe(path, example, [&] { return residual_.emit(ir::op(name), operands, example.tag()); },
                           {.varies = true});
}

TensorTracer::Sizes TensorTracer::sizesOf(const Value& tensor) {
  const Residual::Base& base = residual_.baseOf(tensor);
  if (varies(tensor) && !base.sizes.empty()) return base.sizes;
  Sizes sizes;
  for (const Int size : layoutOf(tensor).sizes) {
    const bool isKnown = !varies(tensor) || base.value->type.pattern()->sizes[std::ssize(sizes)] >= 0;
    sizes.push_back(isKnown ? Value::ofInt(size)
                            : ask("tensor.extent", {tensor, Value::ofInt(std::ssize(sizes))}, Value::ofInt(size)));
  }
  return sizes;
}

TensorTracer::Sizes TensorTracer::stridesOf(const Value& tensor) {
  Sizes strides;
  for (const Int stride : layoutOf(tensor).strides) {
    const bool isKnown =
        !varies(tensor) || residual_.baseOf(tensor).value->type.pattern()->strides[std::ssize(strides)] >= 0;
    strides.push_back(isKnown ? Value::ofInt(stride)
                              : ask("tensor.step", {tensor, Value::ofInt(std::ssize(strides))}, Value::ofInt(stride)));
  }
  return strides;
}

// For an operator that gives no tensor, where `example` may not be its answer next time.
Value TensorTracer::answer(const ir::OpDef& op, std::span<const Value> operands, const Value& example) {
  const std::string_view name = op.name().substr(std::string_view("tensor.").size());
  // Only a write cares about an overlap, and none is made to a tensor that the graph holds a view of.
  if (name == "dtype" || name == "device" || name == "tracking" || name == "rank" || name == "common_type" ||
      name == "overlap_partly")
    return example;
  const Value& tensor = operands.front();
  if (name == "sizes") return rt::Tuple::make(sizesOf(tensor));
  if (name == "strides") return rt::Tuple::make(stridesOf(tensor));
  if (name == "size" && !isUnknown(operands[1]))
    return sizesOf(tensor)[rt::wrapDimension(operands[1].asInt(), layoutOf(tensor).rank())];
  if (name == "is_contiguous") return residual_.baseOf(tensor).isComputed ? example : ask(op.name(), {tensor}, example);
  if (name == "count") {
    Value count = Value::ofInt(1);
    for (const Value& size : sizesOf(tensor)) {
      count = isUnknown(count) || isUnknown(size) ? residual_.project(ir::op("int.multiply"), std::array{count, size})
                                                  : Value::ofInt(count.asInt() * size.asInt());
    }
    return count;
  }
  if (name != "try_view") throw Stop{"it depends on a size that varies"};
  residual_.pin(residual_.emit(op, operands, ir::signatureOf(op).result.bound(false)), example);
  return example;
}

// A conversion that keeps its source's sizes or order need not be told them, and can then be fused.
void TensorTracer::simplifyConversion(std::vector<Value>& operands) {
  if (!varies(operands[0])) return;
  if (isTupleOf(operands[2], sizesOf(operands[0]))) operands[2] = Value::none();
  if (isTupleOf(operands[3], stridesOf(operands[0]))) operands[3] = examplesWithin(operands[3]);
}

// A size that is an operand's is not asked of the result, which therefore need never be stored.
std::optional<TensorTracer::Sizes> TensorTracer::deriveSizes(const ir::OpDef& op, std::span<const Value> operands,
                                                             const rt::Layout& example) {
  Sizes sizes(example.rank(), Value::ofInt(1));
  if (hasRule(op, Rule::Pointwise) || (hasRule(op, Rule::Convert) && operands[2].is(Tag::None))) {
    for (const Value& operand : operands) {
      if (operand.is(Tag::Tensor)) broadcastInto(sizes, sizesOf(operand));
    }
  } else if (hasRule(op, Rule::Reduction) && !holds(operands[1], isUnknown)) {
    const Sizes given = sizesOf(operands[0]);
    for (Int dimension = 0; dimension < example.rank(); ++dimension) {
      if (example.sizes[dimension] != 1) sizes[dimension] = given[dimension];
    }
  } else if (op.name() == "tensor.matmul") {
    Sizes left = sizesOf(operands[0]);
    Sizes right = sizesOf(operands[1]);
    left.back() = right[right.size() - 2] = Value::ofInt(1);
    broadcastInto(sizes, left);
    broadcastInto(sizes, right);
  } else {
    return std::nullopt;
  }
  return sizes;
}

// For an operator that has not been seen before: a number varies unless an operand has it fixed.
void TensorTracer::guessVariation(std::span<const Value> operands, rt::Layout& merged) {
  std::set<Int> fixed{0, 1};
  const auto note = [&](const Value& value) {
    if (value.is(Tag::Int)) fixed.insert(value.asInt());
    if (!value.is(Tag::Tensor)) return false;
    const rt::Layout& pattern = varies(value) ? *residual_.baseOf(value).value->type.pattern() : layoutOf(value);
    fixed.insert(pattern.sizes.begin(), pattern.sizes.end());
    fixed.insert(pattern.strides.begin(), pattern.strides.end());
    return false;
  };
  holds(rt::Tuple::make(operands), note);
  for (rt::Dims* numbers : {&merged.sizes, &merged.strides})
    std::ranges::replace_if(*numbers, [&](Int number) { return !fixed.contains(number); }, ir::kVaries);
}

Value TensorTracer::applyVarying(const ir::OpDef& op, std::vector<Value>& operands, const rt::Layout& example,
                                 History::Shapes& shapes) {
  if (hasRule(op, Rule::Convert)) simplifyConversion(operands);
  if (const std::optional<Sizes> sizes = deriveSizes(op, operands, example)) {
    rt::Dims known;
    for (const Value& size : *sizes) known.append(isUnknown(size) ? ir::kVaries : size.asInt());
    Value result = compute(op, operands, example, ir::generaliseDense(example, known));
    residual_.baseOf(result).sizes = *sizes;
    return result;
  }
  if (shapes.firstAttempt == history_.attempts) guessVariation(operands, shapes.merged);
  if (!op.has(ir::kViews)) return compute(op, operands, example, ir::generaliseDense(example, shapes.merged.sizes));
  residual_.baseOf(operands[0]).isWritable = false;
  const ir::Type type(ir::generalise(example, shapes.merged.sizes, shapes.merged.strides));
  return residual_.abstractTensor(residual_.emit(op, operands, type), example, false);
}

Value TensorTracer::compute(const ir::OpDef& op, std::span<const Value> operands, const rt::Layout& example,
                            const rt::Layout& pattern) {
  ir::Value* value = residual_.emit(op, operands, ir::Type(pattern));
  value->origin = static_cast<int>(region_.operators.size()) - 1;
  return residual_.abstractTensor(value, example, true);
}

// A write to the whole of a tensor from inside the region is a new value for it.
void TensorTracer::overwrite(const Value& target, const Value& source) {
  Residual::Base& base = residual_.baseOf(target);
  const rt::Layout& layout = layoutOf(target);
  rt::Layout dense = rt::Layout::dense(layout.dtype, layout.sizes, rt::memoryOrder(layout.sizes, {&layout.strides, 1}));
  dense.device = layout.device;
  if (!base.isComputed) throw Stop{"it writes to a tensor from outside"};
  if (!base.isWritable || !layout.liesLike(dense) || layout.count() == 0 ||
      layout.count() != base.object->layout.count())
    throw Stop{"it writes to a part of a tensor"};
  if (rt::mode.tracksGradients && source.is(Tag::Tensor) && rt::isInexact(layout.dtype) &&
      rt::requiresGradient(layoutOf(source).tracking))
    dense.tracking = rt::Tracking::Derived;
  if (varies(target) && dense.tracking != layout.tracking) throw Stop{"it writes to a tensor that requires a gradient"};
  std::vector<Value> operands{source, Value::ofDType(layout.dtype), rt::Tuple::make(sizesOf(target)),
                              rt::Tuple::ofInts(layout.strides)};
  if (layout.device != rt::Device::Cpu || (source.is(Tag::Tensor) && source.as<rt::Tensor>().isOnGpu()))
    operands.push_back(Value::ofInt(static_cast<int>(layout.device)));
  simplifyConversion(operands);
  const rt::Layout pattern = varies(target) ? ir::generaliseDense(dense, base.value->type.pattern()->sizes) : dense;
  base.value = residual_.baseOf(compute(ir::op("tensor.convert"), operands, dense, pattern)).value;
}

}  // namespace taper::jit
