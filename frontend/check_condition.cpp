// Conditions. One that the types decide folds to a constant, so its other branch is never checked; one that they do
// not narrows what it tests on each side.
#include "frontend/checker.h"
#include "frontend/environment_tests.h"
#include "runtime/str.h"

namespace taper::frontend {

using lang::CompareOp;
using rt::Tag;

Checker::Test Checker::test(const lang::Expr& expression) {
  const At at(*this, expression);
  if (const auto* logical = expression.as<lang::Logical>()) return testLogical(*logical);
  return testValue(expression);
}

Checker::Test Checker::negate(Test test) {
  std::swap(test.whenTrue, test.whenFalse);
  test.value = test.truth = invert(test.truth);
  return test;
}

Type Checker::falseValues(Type type) {
  return types_.filter(type, [&](const Atom& atom) {
    const Class& of = modules_.classOf(atom);
    return atom.tag == Tag::None || modules_.member(of, "__bool__") || modules_.member(of, "__len__");
  });
}

Checker::Test Checker::testValue(const lang::Expr& expression) {
  const At at(*this, expression);
  if (const auto* negation = expression.as<lang::Unary>(); negation && negation->op == lang::UnaryOp::Not)
    return negate(test(*negation->operand));
  if (const std::optional<bool> outcome = decideEnvironmentTest(modules_, *module_, expression))
    return narrow(expression, boolean(*outcome), types_.of(Tag::Bool), types_.of(Tag::Bool));
  if (const auto* comparison = expression.as<lang::Compare>(); comparison && comparison->ops.size() == 1) {
    if (comparison->ops[0] <= CompareOp::NotEqual || comparison->ops[0] >= CompareOp::Is)
      return testComparison(*comparison);
  }
  if (std::optional<Test> call = expression.as<lang::Call>() ? testCall(expression.cast<lang::Call>()) : std::nullopt)
    return std::move(*call);
  const Operand value = check(expression);
  Test outcome = narrow(expression, truthOf(value), types_.without(value.type, Tag::None), falseValues(value.type));
  // The library tests `*args` to choose between signatures, and only one of them need fit.
  if (value.type.is(Tag::Tuple) && !value.type.fixedTuple()) outcome.speculate();
  outcome.value = value;
  return outcome;
}

Checker::Test Checker::testLogical(const lang::Logical& logical) {
  const Test left = test(*logical.left);
  Flow decided = logical.isAnd ? left.whenFalse : left.whenTrue;
  Flow passed;
  const Action goOn = [&] {
    const Test right = test(*logical.right);
    merge(decided, logical.isAnd ? right.whenFalse : right.whenTrue);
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
    return left.value.as(logical.isAnd ? falseValues(left.value.type) : types_.without(left.value.type, Tag::None));
  };
  return logical.isAnd ? branch(left, goOn, stop) : branch(left, stop, goOn);
}

// `==`, `is`, `in` and their negations.
Checker::Test Checker::testComparison(const lang::Compare& comparison) {
  const CompareOp op = comparison.ops.front();
  const bool isNegated = op == CompareOp::NotEqual || op == CompareOp::IsNot || op == CompareOp::NotIn;
  const auto* call = comparison.operands[0]->as<lang::Call>();
  const bool testsClass = call && call->arguments.size() == 1 && hasPlainArguments(*call) &&
                          modules_.refersTo(*module_, *call->callee, "builtins", "type");
  const lang::Expr& subject = testsClass ? *call->arguments[0]->value : *comparison.operands[0];
  const Operand value = check(subject);
  const Operand other = check(*comparison.operands[1]);
  const auto comparesPlainly = [&](const Atom& atom) {
    return atom.tag != Tag::Tensor && (!atom.type || !modules_.member(*atom.type, "__eq__"));
  };
  const bool isIdentity = op == CompareOp::Is || op == CompareOp::IsNot ||
                          (op <= CompareOp::NotEqual && !value.type.isAny() && other.type.is(Tag::None) &&
                           std::ranges::all_of(value.type.atoms(), comparesPlainly));

  if (isIdentity && !testsClass && other.isConstant() && (other.type.is(Tag::None) || other.type.is(Tag::Ellipsis))) {
    const Tag tag = other.constant.tag();
    const Type same = value.type.isAny() || !value.type.hasValues()
                          ? other.type
                          : types_.filter(value.type, [tag](const Atom& atom) { return atom.tag == tag; });
    const Test outcome = narrow(subject, isA(value, tag), same, types_.without(value.type, tag));
    return isNegated ? negate(outcome) : outcome;
  }
  const Operand answer = compare(op, testsClass ? classOf(value) : value, other);
  Type equal = value.type;
  Type unequal = value.type;
  if (std::vector<const Class*> classes; testsClass && knownClasses(other.type, classes)) {
    const auto isListed = [&](const Atom& atom) { return std::ranges::count(classes, &modules_.classOf(atom)) != 0; };
    equal = types_.filter(equal, isListed);
    unequal =
        types_.filter(unequal, [&](const Atom& atom) { return !isListed(atom) || modules_.classOf(atom).isLocal; });
  } else if (!testsClass && !isLibrary_) {
    const Type candidates = op >= CompareOp::In ? Type() : other.type;
    if (!candidates.mayBe(Tag::None)) equal = types_.doubtNone(equal);
    // A bare `object()` is a sentinel, so a value that is not that one is no such object.
    const Atom* sentinel = isIdentity && other.type.is(Tag::Instance) ? other.type.single() : nullptr;
    if (sentinel && !sentinel->type->isEnum && sentinel->type->runtime->slots.empty())
      unequal = types_.doubt(unequal, [&](const Atom& atom) { return isSameVariant(atom, *sentinel); });
  }
  Test outcome = narrow(subject, truthOf(answer), isNegated ? unequal : equal, isNegated ? equal : unequal);
  outcome.value = answer;
  if (testsClass) outcome.speculate();
  const auto* listed = op >= CompareOp::In ? comparison.operands[1]->as<lang::Display>() : nullptr;
  if (!testsClass && (listed || op < CompareOp::In))
    excludeFrom(isNegated ? outcome.whenTrue : outcome.whenFalse, subject, value,
                listed ? std::span(listed->items) : std::span(comparison.operands).last(1));
  return outcome;
}

// `isinstance(x, ...)`, `hasattr(x, "name")` and `callable(x)`.
std::optional<Checker::Test> Checker::testCall(const lang::Call& call) {
  const Definition* callee =
      hasPlainArguments(call) ? modules_.asDefinition(modules_.symbolOf(*module_, *call.callee)) : nullptr;
  if (!callee || !callee->isIntrinsic || call.arguments.size() != callee->parameters.size() ||
      (callee->name != "isinstance" && callee->name != "hasattr" && callee->name != "callable")) {
    return std::nullopt;
  }
  const Operand value = check(*call.arguments[0]->value);
  const Operand other = callee->name == "callable" ? callableClass() : check(*call.arguments[1]->value);
  Split split{value.type, value.type};
  const Operand truth =
      callee->name == "hasattr" ? callIntrinsic("hasattr", {value, other}) : isInstance(value, other, &split);
  if (callee->name == "hasattr" && other.constant.is(Tag::Str)) {
    const std::string name(rt::textOf(other.constant));
    split.yes = types_.filter(value.type, [&](const Atom& atom) { return modules_.mayHaveAttribute(atom, name); });
    split.no = types_.filter(value.type, [&](const Atom& atom) {
      const Symbol* member = modules_.member(modules_.classOf(atom), name);
      return !modules_.hasAttribute(atom, name) ||
             (atom.tag == Tag::Instance && (!member || member->role >= Symbol::Role::Property));
    });
  }
  Test outcome = narrow(*call.arguments[0]->value, truth, split.yes, split.no);
  outcome.speculate();
  outcome.whenFalse.isDoubtful = outcome.whenFalse.isDoubtful || (split.no.isDoubtful() && !value.type.isDoubtful());
  return outcome;
}

Operand Checker::callableClass() { return classValue(modules_.classNamed("collections.abc", "Callable")); }

Operand Checker::truthOf(const Operand& value) {
  if (value.type.is(Tag::Bool)) return value;
  if (value.constant.is(Tag::Int)) return boolean(value.constant.asInt() != 0);
  return perform({Verb::Truth}, {value});
}

bool Checker::knownClasses(Type type, std::vector<const Class*>& classes) {
  const Atom* atom = type.single();
  if (atom && atom->tag == Tag::Class) classes.push_back(atom->type);
  return atom && (atom->tag == Tag::Class || (type.fixedTuple() && std::ranges::all_of(atom->items, [&](Type item) {
                                                return knownClasses(item, classes);
                                              })));
}

// Whether every instance of the class has the class's own tag and no more to it, so that an Any can take that type.
bool Checker::isToldByTag(const Class& type) {
  if (!type.isBuiltin() || type.tag == Tag::Instance || (type.tag >= Tag::List && type.tag <= Tag::Class)) return false;
  if (type.tag == Tag::Tuple) return isLibrary_;
  const bool isSubclassable =
      type.tag == Tag::Int || type.tag == Tag::Float || (type.tag >= Tag::Str && type.tag <= Tag::ByteArray);
  return !isSubclassable || types_.read(inference_.hasScalarSubclass, &instance_).isNever();
}

Operand Checker::isInstance(const Operand& value, const Operand& classes, Split* split) {
  if (const auto stop = blocked(Operands{value, classes})) return *stop;
  std::vector<const Class*> wanted;
  if (!knownClasses(classes.type, wanted)) return truthOf(callLibrary("_is_instance", {value, classes}));
  for (const Class* type : wanted) {
    if (type->isTypedDict || (type->module->isLibrary() && type->module->name == "typing" && !type->isStructural()))
      return fail(rt::ErrorKind::TypeError, "isinstance() needs classes, and '{}' is only an annotation", type->name);
  }
  // Some classes of the library, such as Parameter, stand for the tensors that pass their `_test_`.
  const auto hasTest = [&](const Class* type) { return type->module->isLibrary() && type->members.contains("_test_"); };
  if (std::ranges::any_of(wanted, hasTest)) {
    if (!classes.type.is(Tag::Class)) return isInstanceOfAny(value, classes);
    const Type tensor = value.type.mayBe(Tag::Tensor) ? types_.of(Tag::Tensor) : Type();
    if (split) *split = {tensor, value.type};
    return branch(
        isA(value, Tag::Tensor), [&] { return method("_test_", {classes, value.as(tensor)}); },
        [&] { return boolean(false); });
  }
  const auto matches = [&](const Atom& atom) {
    return std::ranges::any_of(wanted, [&](const Class* type) { return modules_.isInstance(atom, *type); });
  };
  // One statement may have made several local classes, so only the running program can tell those apart.
  const bool isLocal = std::ranges::any_of(wanted, &Class::isLocal);
  Type yes = types_.filter(value.type, matches);
  const Type no = isLocal ? types_.doubt(value.type, matches) : types_.filter(value.type, std::not_fn(matches));
  const bool byTags = std::ranges::all_of(wanted, [&](const Class* type) { return isToldByTag(*type); });
  if (value.type.isAny() && byTags) {
    yes = {};
    for (const Class* type : wanted)
      yes = types_.join(
          yes, type->tag == Tag::Int ? types_.join(types_.of(Tag::Int), types_.of(Tag::Bool)) : types_.of(type->tag));
  }
  if (split) *split = {yes, no};
  if (std::ranges::count(wanted, &rt::objectClass(), &Class::runtime) != 0) return boolean(true);
  if (yes.isNever() || no.isNever()) return boolean(no.isNever());
  if (value.type.isAny() ? byTags : (toIr(yes).tags() & toIr(no).tags()) == 0) return isA(value, toIr(yes));
  if (!value.type.isAny() && !isLocal)
    return switchOn(value, [&](const Operand& each) { return boolean(matches(each.type.atoms().front())); });
  if (!classes.type.is(Tag::Class)) return isInstanceOfAny(value, classes);
  if (wanted.front()->isStructural())
    return cast(perform({Verb::Relation, "conforms"}, {value, classes}), types_.of(Tag::Bool));
  return primitive("type.derives", {classOf(value), classes});
}

Operand Checker::isInstanceOfAny(const Operand& value, const Operand& classes) {
  Operand truth = boolean(false);
  for (std::int64_t index = 0; index < std::ssize(classes.type.single()->items); ++index)
    truth = branch(truth, [&] { return boolean(true); }, [&] { return isInstance(value, tupleItem(classes, index)); });
  return truth;
}

}  // namespace taper::frontend
