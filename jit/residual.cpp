#include "jit/residual.h"

#include <algorithm>

#include "ir/signature.h"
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

// Two shapes are often all that there are, as with a last batch that is smaller. So sizes stay fixed for two versions.
constexpr int kFixedAttempts = 2;

bool isModule(const Value& value) {
  const rt::Class* type = value.is(Tag::Instance) ? &rt::classOf(value) : nullptr;
  while (type && (type->name != "Module" || !type->module.starts_with("torch.nn"))) type = type->base;
  return type != nullptr;
}

bool isSequence(const Value& value) { return value.is(Tag::Tuple) || value.is(Tag::List); }
bool isUnknown(const Value& value) { return Unknown::in(value) != nullptr; }

bool isFixedClass(const Value& value) { return value.is(Tag::Class) && !value.as<rt::Class>().isLocal(); }

bool isConstant(const Value& value) {
  if (value.is(Tag::Tuple))
    return !value.as<rt::Tuple>().type && std::ranges::all_of(value.as<rt::Tuple>().items(), isConstant);
  return !value.isObject() || value.is(Tag::Str) || value.is(Tag::Bytes) || isFixedClass(value) ||
         (value.is(Tag::Function) && value.as<rt::Function>().captureCount == 0);
}

// Names an operand of a read. Stops at one that is neither a constant, nor an Unknown, nor a sequence of those.
std::string pathOf(const Value& operand) {
  if (const Unknown* unknown = Unknown::in(operand)) return unknown->path;
  if (isConstant(operand)) return ir::printConstant(operand);
  if (!isSequence(operand)) throw Stop{"it combines an object of its own with one from outside"};
  const rt::NestingGuard guard;
  std::string path = rt::typeName(operand) + "[";
  for (const Value& item : rt::itemsOf(operand)) {
    if (isUnknown(item) && !exampleOf(item).isNumber()) throw Stop{"it compares objects from outside"};
    path += pathOf(item) + ",";
  }
  return path + "]";
}

}  // namespace

void Unknown::inspect() const { rt::raise(rt::ErrorKind::SystemError, "it depends on a value that varies"); }

const Value& exampleOf(const Value& value) {
  const Unknown* unknown = Unknown::in(value);
  return unknown ? unknown->example : value;
}

bool holds(const Value& container, const std::function<bool(const Value&)>& test) {
  if (!isSequence(container)) return false;
  const rt::NestingGuard guard;
  return std::ranges::any_of(rt::itemsOf(container),
                             [&](const Value& item) { return test(item) || holds(item, test); });
}

Value examplesWithin(const Value& value) {
  if (!holds(value, isUnknown)) return exampleOf(value);
  std::vector<Value> items = rt::itemsOf(value);
  for (Value& item : items) item = examplesWithin(item);
  if (value.is(Tag::Tuple)) return rt::Tuple::make(items, value.as<rt::Tuple>().type);
  rt::Ref<rt::List> copy = rt::List::make();
  for (const Value& item : items) copy->append(item);
  return copy;
}

void Residual::pin(ir::Value* value, const Value& example) {
  builder.add(ir::Form::Guard, {builder.primitive(example.is(Tag::Str) ? "str.equal" : "value.same",
                                                  {value, builder.constant(example)})});
}

Value Residual::abstractTensor(ir::Value* value, const rt::Layout& example, bool isComputed) {
  const rt::Ref<rt::Tensor> tensor = rt::Tensor::abstract(example);
  bases_[tensor->storage.identity()] = {value, tensor.get(), isComputed, isComputed};
  return keptAlive_.emplace_back(tensor);
}

ir::Type Residual::typeOf(const std::string& path, const Value& example) {
  if (!example.is(Tag::Tensor)) return example.tag();
  const rt::Layout& layout = example.as<rt::Tensor>().layout;
  const rt::Layout& merged = history_.merge(std::hash<std::string>()(path), layout).merged;
  // The tape's records hold layouts.
  const bool isFixed = history_.attempts < kFixedAttempts || rt::mode.records();
  return ir::Type(isFixed ? layout : ir::generalise(layout, merged.sizes, merged.strides));
}

Value Residual::observeTensor(ir::Value* value, const rt::Layout& example, const std::string& path, bool isOfModule) {
  const bool isParameter = example.tracking >= rt::Tracking::Parameter;
  for (const std::int64_t size : isParameter ? example.sizes : rt::Dims()) context_ = within(context_, size);
  // What is being trained, and what flows through it, changes at every step.
  const bool isInTraining =
      region_.function.isBackward ||
      (rt::mode.records() && (rt::requiresGradient(example.tracking) || !(isParameter || isOfModule)));
  if (value->type.layout() && !history_.restless.contains(path) && !isInTraining)
    value->trust = isParameter || isOfModule ? ir::Trust::Weight : ir::Trust::Steady;
  region_.paths[value] = path;
  Value tensor = abstractTensor(value, example, false);
  if (const rt::Edge edge = rt::mode.records() ? rt::edgeOf(tensor.as<rt::Tensor>()) : rt::Edge())
    histories_[edge.record.get()] = tensor;
  return tensor;
}

Value Residual::observe(const std::string& path, const Value& example, const std::function<ir::Value*()>& read,
                        Reading reading) {
  if (const auto known = observed_.find(path); known != observed_.end()) return known->second;
  ir::Value* value = read();
  const ir::Type type = typeOf(path, example);
  if (!value->type.isSubtypeOf(type)) value = builder.add(ir::Form::Guard, {value}).addResult(type);

  Value abstract = example;
  const bool canVary = example.isNumber() || example.is(Tag::Str);
  const bool isSingleton = !example.isObject() && !canVary && !example.is(Tag::DType);
  if (example.is(Tag::Tensor)) {
    abstract = observeTensor(value, example.as<rt::Tensor>().layout, path, reading.isOfModule);
    if (value->trust == ir::Trust::Steady && example.as<rt::Tensor>().storage.isExposed())
      value->trust = ir::Trust::None;
  } else if (example.is(Tag::Tuple) && !rt::classOf(example).isLocal() &&
             std::ssize(example.as<rt::Tuple>().items()) <= kLongestUnfolded && std::ranges::count(path, '(') < 8) {
    abstract = unfoldTuple(value, example, path, reading);
  } else if (canVary ? reading.varies || history_.hasVaried(path, example)
                     : example.isObject() && !isFixedClass(example)) {
    abstract = rt::Ref<Unknown>::adopt(new Unknown(value, example, path));
    Unknown::in(abstract)->isOfModule = example.is(Tag::Instance) ? isModule(example) : reading.isOfModule;
  } else if (!isSingleton) {
    pin(value, example);
  }
  if (abstract.isObject() && !abstract.isSame(example)) outside_[abstract.object()] = value;
  return observed_[path] = abstract;
}

Value Residual::unfoldTuple(ir::Value* value, const Value& example, const std::string& path, Reading reading) {
  auto& tuple = example.as<rt::Tuple>();
  pin(builder.primitive("tuple.length", {value}), Value::ofInt(std::ssize(tuple.items())));
  pin(builder.primitive("value.type_of", {value}), Value::ofObject(rt::classOf(example)));
  std::vector<Value> items;
  for (const Value& item : tuple.items()) {
    if (reading.isOfModule && item.is(Tag::Int)) context_ = within(context_, item.asInt());
    const auto read = [&] {
      return builder.primitive("tuple.get", {value, builder.constant(Value::ofInt(std::ssize(items)))});
    };
    items.push_back(observe(fmt::format("item({},{})", path, items.size()), item, read, reading));
  }
  return rt::Tuple::make(items, tuple.type);
}

Value Residual::unfoldList(const Value& unknown) {
  const Value length = project(ir::op("list.length"), {&unknown, 1});
  if (exampleOf(length).asInt() > kLongestUnfolded || Unknown::in(length))
    throw Stop{"it copies a list that is long or whose length varies"};
  rt::Ref<rt::List> copy = rt::List::make();
  while (copy->size() < length.asInt())
    copy->append(project(ir::op("list.get"), std::array{unknown, Value::ofInt(copy->size())}));
  return copy;
}

// The region writes nothing from outside, so the same read gives the same value wherever it is made.
Value Residual::project(const ir::OpDef& op, std::span<const Value> operands) {
  std::string path = std::string(op.name()) + "(";
  std::vector<Value> examples;
  Reading reading;
  for (const Value& operand : operands) {
    const Unknown* unknown = Unknown::in(operand);

    // Another time the object might hold an instance, whose methods could have effects. Looking up a key is safe.
    const bool isLookUp = examples.empty() && !op.name().starts_with("value.");
    if (unknown && op.has(ir::kCallsScript) && unknown->example.tag() > Tag::Str && !isLookUp)
      throw Stop{"it compares or prints an object from outside"};
    path += pathOf(operand) + ",";
    reading.varies = reading.varies || (unknown ? unknown->example.isNumber() || unknown->example.is(Tag::Str)
                                                : holds(operand, isUnknown));
    reading.isOfModule = reading.isOfModule || (unknown && unknown->isOfModule);
    examples.push_back(examplesWithin(operand));
  }
  Value example;
  if (!op.run(examples, example)) throw Stop{};
  // A path that keeps growing, as down a chain of arithmetic, is abbreviated.
  if (path.size() > 200) path = fmt::format("{}#{}", std::string(8, '('), observed_.size());
  return observe(
      path + ")", example, [&] { return emit(op, operands, ir::signatureOf(op).result.bound(false)); }, reading);
}

ir::Value* Residual::emit(const ir::OpDef& op, std::span<const Value> operands, ir::Type result) {
  std::vector<ir::Value*> values = materialiseAll(operands);
  made_.clear();
  return builder.add(op, std::move(values)).addResult(std::move(result));
}

std::vector<ir::Value*> Residual::materialiseAll(std::span<const Value> values) {
  std::vector<ir::Value*> results;
  results.reserve(values.size());
  for (const Value& value : values) results.push_back(materialise(value));
  return results;
}

std::vector<ir::Value*> Residual::finish(std::span<const Value> outputs) {
  made_.clear();
  materialised_.clear();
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
  if (base.value->type.varies() || (base.object == &tensor && tensor.layout == *base.value->type.layout()))
    return base.value;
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
    case Tag::Tensor: return materialiseTensor(materialised_.emplace_back(value).as<rt::Tensor>());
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
    default: throw Stop{"it makes an object that cannot be rebuilt"};
  }
}

}  // namespace taper::jit
