#include "jit/residual.h"

#include <algorithm>

#include "ir/text.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::jit {
namespace {

using rt::Tag;
using rt::Value;

constexpr std::int64_t kLongestUnfolded = 64;

bool isFixedClass(const Value& value) { return value.is(Tag::Class) && !value.as<rt::Class>().isLocal(); }

bool isConstant(const Value& value) {
  if (value.is(Tag::Tuple))
    return !value.as<rt::Tuple>().type && std::ranges::all_of(value.as<rt::Tuple>().items(), isConstant);
  return !value.isObject() || value.is(Tag::Str) || value.is(Tag::Bytes) || isFixedClass(value) ||
         (value.is(Tag::Function) && value.as<rt::Function>().captureCount == 0);
}

}  // namespace

void Unknown::inspect() const { rt::raise(rt::ErrorKind::SystemError, "this value is not known yet"); }

const Value& exampleOf(const Value& value) {
  const Unknown* unknown = Unknown::in(value);
  return unknown ? unknown->example : value;
}

bool Residual::hasVaried(const std::string& path, const Value& example) {
  const Value& before = history_.assumed.emplace(path, example).first->second;
  const bool same = before.isSame(example) ||
                    (before.is(Tag::Str) && example.is(Tag::Str) && rt::textOf(before) == rt::textOf(example));
  if (!same && before.tag() == example.tag()) history_.varying.insert(path);
  return history_.varying.contains(path);
}

void Residual::pin(ir::Value* value, const Value& example) {
  builder.add(ir::Form::Guard, {builder.primitive(example.is(Tag::Str) ? "str.equal" : "value.same",
                                                  {value, builder.constant(example)})});
}

Value Residual::abstractTensor(ir::Value* value, bool isFromOutside) {
  const rt::Ref<rt::Tensor> tensor = rt::Tensor::abstract(*value->type.layout());
  bases_[tensor->storage.identity()] = {value, tensor.get(), isFromOutside};
  return keptAlive_.emplace_back(tensor);
}

Value Residual::observe(const std::string& path, const Value& example, const std::function<ir::Value*()>& read,
                        bool varies) {
  if (const auto known = observed_.find(path); known != observed_.end()) return known->second;
  ir::Value* value = read();
  const ir::Type type = example.is(Tag::Tensor) ? ir::Type(example.as<rt::Tensor>().layout) : example.tag();
  if (!value->type.isSubtypeOf(type)) value = builder.add(ir::Form::Guard, {value}).addResult(type);

  Value abstract = example;
  const bool canVary = example.isNumber() || example.is(Tag::Str);
  const bool isSingleton = !example.isObject() && !canVary && !example.is(Tag::DType);
  if (example.is(Tag::Tensor)) {
    abstract = abstractTensor(value, true);
  } else if (example.is(Tag::Tuple) && !rt::classOf(example).isLocal() &&
             std::ssize(example.as<rt::Tuple>().items()) <= kLongestUnfolded && std::ranges::count(path, '(') < 8) {
    abstract = unfoldTuple(value, example, path);
  } else if (canVary ? varies || hasVaried(path, example) : example.isObject() && !isFixedClass(example)) {
    abstract = rt::Ref<Unknown>::adopt(new Unknown(value, example, path));
  } else if (!isSingleton) {
    pin(value, example);
  }
  if (abstract.isObject() && !abstract.isSame(example)) outside_[abstract.object()] = value;
  return observed_[path] = abstract;
}

Value Residual::unfoldTuple(ir::Value* value, const Value& example, const std::string& path) {
  auto& tuple = example.as<rt::Tuple>();
  pin(builder.primitive("tuple.length", {value}), Value::ofInt(std::ssize(tuple.items())));
  pin(builder.primitive("value.type_of", {value}), Value::ofObject(rt::classOf(example)));
  const Value whole = rt::Ref<Unknown>::adopt(new Unknown(value, example, path));
  std::vector<Value> items;
  while (items.size() < tuple.size)
    items.push_back(project(ir::op("tuple.get"), std::array{whole, Value::ofInt(std::ssize(items))}));
  return rt::Tuple::make(items, tuple.type);
}

Value Residual::unfoldList(const Value& unknown) {
  const Value length = project(ir::op("list.length"), {&unknown, 1});
  if (exampleOf(length).asInt() > kLongestUnfolded || Unknown::in(length)) throw Stop{};
  rt::Ref<rt::List> copy = rt::List::make();
  while (copy->size() < length.asInt())
    copy->append(project(ir::op("list.get"), std::array{unknown, Value::ofInt(copy->size())}));
  return copy;
}

// The region writes nothing from outside, so the same read gives the same value wherever it is made.
Value Residual::project(const ir::OpDef& op, std::span<const Value> operands) {
  std::string path = std::string(op.name()) + "(";
  std::vector<Value> examples;
  bool varies = false;
  for (const Value& operand : operands) {
    const Unknown* unknown = Unknown::in(operand);
    if (!unknown && !isConstant(operand)) throw Stop{};
    // Another time the object might hold an instance, whose methods could have effects. Looking up a key is safe.
    const bool isLookUp = examples.empty() && !op.name().starts_with("value.");
    if (unknown && op.has(ir::kCallsScript) && unknown->example.tag() > Tag::Str && !isLookUp) throw Stop{};
    path += (unknown ? unknown->path : ir::printConstant(operand)) + ",";
    varies = varies || (unknown && (unknown->example.isNumber() || unknown->example.is(Tag::Str)));
    examples.push_back(exampleOf(operand));
  }
  Value example;
  if (!op.run(examples, example)) throw Stop{};
  // A path that keeps growing, as down a chain of arithmetic, is abbreviated.
  if (path.size() > 200) path = fmt::format("{}#{}", std::string(8, '('), observed_.size());
  return observe(path + ")", example, [&] { return builder.primitive(op, materialiseAll(operands)); }, varies);
}

Value Residual::compute(const ir::OpDef& op, std::span<const Value> operands, const rt::Layout& layout) {
  std::vector<ir::Value*> values = materialiseAll(operands);
  made_.clear();
  return abstractTensor(builder.add(op, std::move(values)).addResult(ir::Type(layout)), false);
}

void Residual::overwrite(const rt::Tensor& target, const Value& source) {
  Base& base = bases_.at(target.storage.identity());
  const rt::Layout& layout = target.layout;
  rt::Layout dense = rt::Layout::dense(layout.dtype, layout.sizes, rt::memoryOrder(layout.sizes, {&layout.strides, 1}));
  if (rt::mode.tracksGradients && source.is(Tag::Tensor) && rt::isInexact(layout.dtype) &&
      rt::requiresGradient(source.as<rt::Tensor>().layout.tracking))
    dense.tracking = rt::Tracking::Derived;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    if (layout.sizes[dimension] > 1 && layout.strides[dimension] != dense.strides[dimension]) throw Stop{};
  }
  if (base.isFromOutside || layout.count() == 0 || layout.count() != base.value->type.layout()->count()) throw Stop{};
  const std::array<Value, 4> operands{source, Value::ofDType(layout.dtype), rt::Tuple::ofInts(layout.sizes),
                                      rt::Tuple::ofInts(layout.strides)};
  base.value = materialise(compute(ir::op("tensor.convert"), operands, dense));
  made_.clear();
}

std::vector<ir::Value*> Residual::materialiseAll(std::span<const Value> values) {
  std::vector<ir::Value*> results;
  results.reserve(values.size());
  for (const Value& value : values) results.push_back(materialise(value));
  return results;
}

std::vector<ir::Value*> Residual::finish(std::span<const Value> outputs) {
  made_.clear();
  return materialiseAll(outputs);
}

ir::Value* Residual::materialise(const Value& value) {
  if (const Unknown* unknown = Unknown::in(value)) return unknown->value;
  if (isConstant(value)) return builder.constant(value);
  if (isFromOutside(value)) return outside_.at(value.object());
  if (const auto known = made_.find(value.object()); known != made_.end()) return known->second;
  keptAlive_.push_back(value);
  ir::Value* made = materialiseObject(value);
  return made_[value.object()] = made;
}

// Every chain of views is one view of the base. A tensor is a view even if it has the base's layout, unless it is the
// base's own object: two tensors in the program must be two objects.
ir::Value* Residual::materialiseTensor(const rt::Tensor& tensor) {
  const Base& base = bases_.at(tensor.storage.identity());
  if (base.object == &tensor && tensor.layout == *base.value->type.layout()) return base.value;
  std::vector<ir::Value*> operands{base.value, builder.constant(rt::Tuple::ofInts(tensor.layout.sizes)),
                                   builder.constant(rt::Tuple::ofInts(tensor.layout.strides)),
                                   builder.constant(Value::ofInt(static_cast<int>(tensor.layout.tracking))),
                                   builder.constant(Value::ofInt(tensor.offset))};
  return builder.add(ir::op("tensor.restride"), std::move(operands)).addResult(ir::Type(tensor.layout));
}

// A mutable object is made empty and then filled, since it may hold itself.
ir::Value* Residual::materialiseObject(const Value& value) {
  const auto start = [&](std::string_view op, std::vector<ir::Value*> operands) {
    return made_[value.object()] = builder.primitive(op, std::move(operands));
  };
  const auto integer = [&](std::size_t number) {
    return builder.constant(Value::ofInt(static_cast<std::int64_t>(number)));
  };
  const rt::NestingGuard guard;
  ir::Value* object = nullptr;
  switch (value.tag()) {
    case Tag::Tensor: return materialiseTensor(value.as<rt::Tensor>());
    case Tag::Tuple:
      object = builder.primitive("tuple.new", materialiseAll(value.as<rt::Tuple>().items()));
      if (!value.as<rt::Tuple>().type) return object;
      return builder.primitive("tuple.derive", {object, builder.constant(Value::ofObject(rt::classOf(value)))});
    case Tag::Function: {
      auto& function = value.as<rt::Function>();
      std::vector<ir::Value*> operands = materialiseAll(function.captures());
      operands.insert(operands.begin(), {integer(function.id), builder.constant(function.name)});
      return builder.primitive(function.isMethod ? "function.bind" : "function.new", std::move(operands));
    }
    case Tag::Cell:
      object = start("cell.new", {builder.constant({})});
      builder.primitive("cell.set", {object, materialise(value.as<rt::Cell>().value)});
      return object;
    case Tag::List:
      object = start("list.new", {});
      for (const Value& item : value.as<rt::List>().items())
        builder.primitive("list.append", {object, materialise(item)});
      return object;
    case Tag::Instance:
      object = start("instance.new", {builder.constant(Value::ofObject(rt::classOf(value)))});
      for (std::size_t slot = 0; slot < value.as<rt::Instance>().slotCount; ++slot) {
        builder.primitive("instance.set", {object, integer(slot), materialise(value.as<rt::Instance>().slots()[slot])});
      }
      return object;
    case Tag::Dict:
    case Tag::Set:
      object = start(value.is(Tag::Dict) ? "dict.new" : "set.new", {});
      for (const rt::Dict::Entry& entry : value.as<rt::Dict>().entries()) {
        if (entry.key.isBound() && value.is(Tag::Set)) builder.primitive("set.add", {object, materialise(entry.key)});
        if (entry.key.isBound() && value.is(Tag::Dict))
          builder.primitive("dict.set", {object, materialise(entry.key), materialise(entry.value)});
      }
      return object;
    default: throw Stop{};
  }
}

}  // namespace taper::jit
