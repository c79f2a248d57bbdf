#include "frontend/emitter.h"

#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {

using ir::Form;
using rt::Tag;

Emitter::Emitter(Inference& inference, Instance& instance)
    : inference_(inference),
      types_(inference.types),
      modules_(inference.modules),
      instance_(instance),
      isLibrary_(!instance.definition || instance.definition->module->isLibrary()),
      steps_(&instance.steps) {
  instance.steps.clear();
  instance.temporaries = static_cast<int>(instance.arguments.size());
  const std::size_t variables = instance.definition ? instance.definition->variables.size() : 0;
  if (std::exchange(instance.namedVariables, variables) != variables) instance.loopHeads.clear();
  ++instance.checks;
  flow_ = Flow(instance.namedVariables, types_.of(Tag::Unbound));
  instance.assignments.clear();
  instance.hiddenAreCursors.clear();
  instance.calls.clear();
  instance.errors.clear();
}

Operand Emitter::constant(rt::Value value) {
  return {.type = inference_.typeOf(value), .constant = std::move(value), .span = span_};
}

Operand Emitter::text(std::string_view value) { return constant(rt::Str::make(value)); }

std::optional<Operand> Emitter::blocked(std::span<const Operand> operands) {
  if (!flow_.isReachable) return Operand{};
  for (const Operand& operand : operands) {
    if (operand.type.hasValues()) continue;
    add(Form::Unreachable);
    flow_.isReachable = operand.type.isError();
    return Operand{operand.type};
  }
  return std::nullopt;
}

Step& Emitter::add(const ir::OpDef& op, Operands operands) {
  return steps_->emplace_back(Step{.op = &op, .operands = std::move(operands), .span = span_});
}

Operand Emitter::result(Step& step, Type type) {
  step.type = type;
  step.result = instance_.temporaries++;
  const Operand value{.type = type, .temporary = step.result, .span = span_};
  return blocked({&value, 1}).value_or(value);
}

Operand Emitter::emit(std::string_view op, Operands operands, Type type) {
  if (const auto stop = blocked(operands)) return *stop;
  return result(add(ir::op(op), std::move(operands)), type);
}

// What is read from the heap is checked, so a fault in inference is an exception and never a bad pointer.
Operand Emitter::cast(const Operand& value, Type type, rt::Value ifUnbound) {
  if (const auto stop = blocked({&value, 1})) return *stop;
  if (type.hasValues() && toIr(value.type).isSubtypeOf(toIr(type))) return value.as(type);
  Step& step = add(Form::Cast, {value});
  step.attribute = std::move(ifUnbound);
  return result(step, type);
}

Operand Emitter::isA(const Operand& value, const ir::Type& tested) {
  if (const auto stop = blocked({&value, 1})) return *stop;
  const ir::Type actual = toIr(value.type);
  if (actual.isSubtypeOf(tested) || (actual.tags() & tested.tags()) == 0) return boolean(actual.isSubtypeOf(tested));
  Step& step = add(Form::IsA, {value});
  step.tested = tested;
  return result(step, types_.of(Tag::Bool));
}

Operand Emitter::invert(const Operand& truth) {
  return truth.constant.isBound() ? boolean(!truth.constant.asBool()) : emit("bool.invert", {truth}, Tag::Bool);
}

void Emitter::terminate(Form form, Operands operands) {
  if (!blocked(operands)) add(form, std::move(operands));
  flow_.isReachable = false;
}

std::size_t Emitter::addHidden(bool isCursor) {
  instance_.hiddenAreCursors.push_back(isCursor);
  return instance_.namedVariables + instance_.hiddenAreCursors.size() - 1;
}

Operand Emitter::read(std::size_t variable, Type type) {
  return result(steps_->emplace_back(Step{.kind = Step::Kind::Read, .span = span_, .variable = variable}), type);
}

void Emitter::write(std::size_t variable, const Operand& value) {
  if (!blocked({&value, 1}))
    steps_->push_back({.kind = Step::Kind::Write, .operands = {value}, .span = span_, .variable = variable});
}

void Emitter::exit(Target& target, const Operand& value) {
  if (!blocked({&value, 1})) add(Form::Exit, {value}).label = target.label;
  if (flow_.isReachable) target.type = types_.join(target.type, value.type);
  merge(target.flow, flow_);
  flow_.isReachable = false;
}

Steps Emitter::region(Target& target, const Action& body) {
  Steps steps;
  Steps* const outer = std::exchange(steps_, &steps);
  if (flow_.isReachable) exit(target, body());
  add(Form::Unreachable);
  steps_ = outer;
  return steps;
}

Operand Emitter::close(Form form, Operands operands, Target& target, std::vector<Steps> regions) {
  Step& step = add(form, std::move(operands));
  step.label = target.label;
  step.regions = std::move(regions);
  flow_ = std::move(target.flow);
  return result(step, target.type);
}

Operand Emitter::block(const std::function<Operand(Target&)>& body) {
  Target target = newTarget();
  std::vector<Steps> regions;
  regions.push_back(region(target, [&] { return body(target); }));
  return close(Form::Block, {}, target, std::move(regions));
}

Emitter::Test Emitter::plainTest(const Operand& truth) const {
  Test test{truth, flow_, flow_, truth};
  if (truth.constant.isBound()) (truth.constant.asBool() ? test.whenFalse : test.whenTrue).isReachable = false;
  return test;
}

Operand Emitter::branch(const Test& test, const Action& then, const Action& otherwise) {
  if (!flow_.isReachable) return {};
  if (!test.whenTrue.isReachable || !test.whenFalse.isReachable) {
    flow_ = test.whenTrue.isReachable ? test.whenTrue : test.whenFalse;
    return !flow_.isReachable ? Operand{} : test.whenTrue.isReachable ? then() : otherwise();
  }
  // After a mistake in the condition, both sides are still checked for theirs.
  const Operand truth = blocked({&test.truth, 1}) ? boolean(true) : test.truth;
  Target target = newTarget();
  std::vector<Steps> regions;
  flow_ = test.whenTrue;
  regions.push_back(region(target, then));
  flow_ = test.whenFalse;
  regions.push_back(region(target, otherwise));
  return close(Form::If, {truth}, target, std::move(regions));
}

Operand Emitter::raiseError(rt::ErrorKind kind, std::string_view message) {
  return emit("error.throw", {text(rt::errorName(kind)), text(message)}, Type());
}

rt::Value Emitter::ifUnbound(rt::ErrorKind kind, std::string_view message) {
  return rt::Tuple::of({rt::Str::make(rt::errorName(kind)), rt::Str::make(message)});
}

Operand Emitter::failWith(rt::ErrorKind kind, std::string message) {
  if (flow_.isReachable) {
    add(ir::op("error.throw"), {text(rt::errorName(kind)), text(message)}).result = instance_.temporaries++;
    add(Form::Unreachable);
  }
  return record(std::move(message));
}

Operand Emitter::record(std::string message) {
  unreported_ = {span_, std::move(message), {}};
  lastError_ = kUnreported;
  if (!flow_.isReachable) return {};
  ++failures_;
  if (!isQuiet_ && (!isLibrary_ || !flow_.isSpeculative)) {
    lastError_ = instance_.errors.size();
    instance_.errors.push_back(unreported_);
  }
  return erroneous();
}

void Emitter::suggest(std::string_view name, const std::function<std::vector<std::string>()>& candidates) {
  if (lastError_ != kUnreported) inference_.suggest(lastError(), name, candidates);
}

Operand Emitter::report(const lang::Diagnostic& fault) {
  const Operand error = failWith(rt::ErrorKind::TypeError, fault.text);
  lastError() = fault;
  return error;
}

}  // namespace taper::frontend
