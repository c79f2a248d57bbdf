// Conditions. One that the types decide folds to a constant, so its other branch is never checked; one that they do
// not narrows the tested variable on each side.
#include "frontend/checker.h"
#include "runtime/str.h"

namespace taper::frontend {

using rt::Tag;

Checker::Test Checker::test(const lang::Expr& expression) {
  const At at(*this, expression);
  if (const auto* logical = expression.as<lang::Logical>()) return testLogical(*logical);
  return testValue(expression);
}

Checker::Test Checker::testValue(const lang::Expr& expression) {
  const At at(*this, expression);
  if (const auto* negation = expression.as<lang::Unary>(); negation && negation->op == lang::UnaryOp::Not) {
    Test inner = test(*negation->operand);
    std::swap(inner.whenTrue, inner.whenFalse);
    inner.value = inner.truth = invert(inner.truth);
    return inner;
  }
  if (std::optional<Test> typeTest = testType(expression)) return std::move(*typeTest);
  const Operand value = check(expression);
  Test outcome = narrow(expression, truthOf(value), types_.without(value.type, Tag::None), value.type);
  outcome.value = value;
  return outcome;
}

Checker::Test Checker::testLogical(const lang::Logical& logical) {
  const Test left = test(*logical.left);
  Flow decided = logical.isAnd ? left.whenFalse : left.whenTrue;
  Flow passed;
  const Action goOn = [&] {
    const Test right = test(*logical.right);
    decided.merge(logical.isAnd ? right.whenFalse : right.whenTrue, types_);
    passed = logical.isAnd ? right.whenTrue : right.whenFalse;
    return right.truth;
  };
  const Action stop = [&] { return boolean(!logical.isAnd); };
  const Operand truth = logical.isAnd ? branch(left, goOn, stop) : branch(left, stop, goOn);
  return {truth, logical.isAnd ? passed : decided, logical.isAnd ? decided : passed, truth};
}

Operand Checker::checkLogical(const lang::Logical& logical) {
  const Test left = testValue(*logical.left);
  const Action goOn = [&] { return check(*logical.right); };
  const Action stop = [&] {
    return logical.isAnd ? left.value : left.value.as(types_.without(left.value.type, Tag::None));
  };
  return logical.isAnd ? branch(left, goOn, stop) : branch(left, stop, goOn);
}

// `x is None`, `isinstance(x, ...)` and `hasattr(x, "name")`.
std::optional<Checker::Test> Checker::testType(const lang::Expr& expression) {
  const auto* comparison = expression.as<lang::Compare>();
  if (comparison && comparison->ops.size() == 1 &&
      (comparison->ops[0] == lang::CompareOp::Is || comparison->ops[0] == lang::CompareOp::IsNot)) {
    const std::optional<rt::Value> other = modules_.constantOf(*module_, *comparison->operands[1]);
    if (!other || (!other->is(Tag::None) && !other->is(Tag::Ellipsis))) return std::nullopt;
    const Operand value = check(*comparison->operands[0]);
    Test outcome = narrow(*comparison->operands[0], isA(value, other->tag()), types_.of(other->tag()),
                          types_.without(value.type, other->tag()));
    if (comparison->ops[0] == lang::CompareOp::Is) return outcome;
    const Operand truth = invert(outcome.truth);
    return Test{truth, std::move(outcome.whenFalse), std::move(outcome.whenTrue), truth};
  }
  const auto* call = expression.as<lang::Call>();
  if (!call || call->arguments.size() != 2 || !hasPlainArguments(*call)) return std::nullopt;
  const Definition* callee = modules_.asDefinition(modules_.symbolOf(*module_, *call->callee));
  if (!callee || !callee->isIntrinsic || (callee->name != "isinstance" && callee->name != "hasattr"))
    return std::nullopt;

  const Operands operands{check(*call->arguments[0]->value), check(*call->arguments[1]->value)};
  Type whenTrue = operands[0].type;
  Type whenFalse = whenTrue;
  const Operand truth = callee->name == "isinstance" ? isInstance(operands[0], operands[1], &whenTrue, &whenFalse)
                                                     : callIntrinsic("hasattr", operands);
  if (callee->name == "hasattr" && truth.type.hasValues()) {
    const std::string name(rt::textOf(operands[1].constant));
    whenTrue = types_.filter(whenTrue, [&](const Atom& atom) { return hasAttribute(atom, name); });
    whenFalse = types_.filter(
        whenFalse, [&](const Atom& atom) { return !hasAttribute(atom, name) || modules_.classOf(atom).slotOf(name); });
  }
  return narrow(*call->arguments[0]->value, truth, whenTrue, whenFalse);
}

Checker::Test Checker::narrow(const lang::Expr& subject, const Operand& truth, Type whenTrue, Type whenFalse) {
  Test outcome = plainTest(truth);
  if (!truth.type.hasValues()) return outcome;
  outcome.whenTrue.isReachable = outcome.whenTrue.isReachable && !whenTrue.isNever();
  outcome.whenFalse.isReachable = outcome.whenFalse.isReachable && !whenFalse.isNever();
  if (whenTrue != whenFalse && outcome.whenTrue.isReachable && outcome.whenFalse.isReachable) {
    outcome.whenTrue.isSpeculative = outcome.whenFalse.isSpeculative = true;
  }
  const lang::Name* name = subject.as<lang::Walrus>() ? subject.cast<lang::Walrus>().target : subject.as<lang::Name>();
  if (const Variable* variable = name ? variableOf(*name, name->id) : nullptr; variable && isTracked(*variable)) {
    outcome.whenTrue.set(variable->index, whenTrue);
    outcome.whenFalse.set(variable->index, whenFalse);
  }
  return outcome;
}

Operand Checker::truthOf(const Operand& value) {
  if (value.type.is(Tag::Bool)) return value;
  if (value.constant.is(Tag::Int)) return boolean(value.constant.asInt() != 0);
  return perform({Verb::Truth}, {value});
}

Operand Checker::isInstance(const Operand& value, const Operand& classes, Type* whenTrue, Type* whenFalse) {
  if (const auto stop = blocked(Operands{value, classes})) return *stop;
  std::vector<const Class*> wanted;
  const std::function<bool(Type)> gather = [&](Type type) {
    const Atom* atom = type.single();
    if (atom && atom->tag == Tag::Class) wanted.push_back(atom->type);
    return atom && (atom->tag == Tag::Class ||
                    (atom->tag == Tag::Tuple && !atom->variadic && std::ranges::all_of(atom->items, gather)));
  };
  if (!gather(classes.type)) return callLibrary("_is_instance", {value, classes});
  for (const Class* type : wanted) {
    if (type->module->name == "typing") return unsupported(fmt::format("isinstance() with typing.{} is", type->name));
  }
  const auto matches = [&](const Atom& atom) {
    const rt::Class& actual = atom.tag == Tag::Instance ? *atom.type->runtime : rt::builtinClass(atom.tag);
    return std::ranges::any_of(wanted, [&](const Class* type) { return actual.derivesFrom(*type->runtime); });
  };
  Type yes = types_.filter(value.type, matches);
  const Type no = types_.filter(value.type, std::not_fn(matches));
  ir::Type tags;
  Type example;
  for (const Class* type : wanted) {
    for (const Tag tag : {type->tag, type->tag == Tag::Int ? Tag::Bool : type->tag}) {
      if (tag != Tag::Instance) tags = tags | tag;
      example = types_.join(example, types_.of(tag));
    }
  }
  if (value.type.isAny()) yes = example;
  if (whenTrue) *whenTrue = yes;
  if (whenFalse) *whenFalse = no;
  if (yes.isNever() || no.isNever()) return boolean(no.isNever());
  if (!value.type.isAny() && (toIr(yes).tags() & toIr(no).tags()) == 0) return isA(value, toIr(yes));

  Operand truth = isA(value, tags);
  for (const Class* type : wanted) {
    if (type->tag != Tag::Instance) continue;
    const auto derives = [&] {
      return primitive("type.derives", {classOf(value), constant(rt::Value::ofObject(*type->runtime))});
    };
    truth = branch(truth, [&] { return boolean(true); }, derives);
  }
  return truth;
}

}  // namespace taper::frontend
