// Operators, by Python's protocols. Even `int + int` is a method in the standard library. There an annotation on the
// other operand also stands for returning NotImplemented when the operand does not fit.
#include "frontend/checker.h"
#include "runtime/compare.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

struct Protocol {
  std::string_view symbol;
  std::string_view name;
  std::string_view reflected;  // Of a comparison.
};

constexpr auto kProtocols = std::to_array<Protocol>({
    {"+", "add"},      {"-", "sub"},       {"*", "mul"},       {"@", "matmul"},    {"/", "truediv"},
    {"%", "mod"},      {"**", "pow"},      {"<<", "lshift"},   {">>", "rshift"},   {"|", "or"},
    {"^", "xor"},      {"&", "and"},       {"//", "floordiv"}, {"==", "eq", "eq"}, {"!=", "ne", "ne"},
    {"<", "lt", "gt"}, {"<=", "le", "ge"}, {">", "gt", "lt"},  {">=", "ge", "le"},
});

const Protocol& protocolOf(std::string_view symbol) {
  return *std::ranges::find(kProtocols, symbol, &Protocol::symbol);
}

// Python lets a subclass's method go before its base's.
bool isStrictSubclass(const Class& type, const Class& other) {
  return !type.isBuiltin() && &type != &other && type.derivesFrom(other);
}

}  // namespace

using lang::CompareOp;
using rt::ErrorKind;
using rt::Tag;

Operand Checker::checkUnary(const lang::Unary& unary) {
  if (unary.op == lang::UnaryOp::Not) return invert(test(*unary.operand).truth);
  return method(unary.op == lang::UnaryOp::Minus  ? "__neg__"
                : unary.op == lang::UnaryOp::Plus ? "__pos__"
                                                  : "__invert__",
                {check(*unary.operand)});
}

Operand Checker::checkBinary(const lang::Binary& expression) {
  const Operand left = check(*expression.left);
  return perform({Verb::Binary, std::string(spelling(expression.op))}, {left, check(*expression.right)});
}

Operand Checker::checkComparisons(const lang::Compare& chain, std::size_t index, const Operand& left) {
  const Operand right = check(*chain.operands[index + 1]);
  const Operand outcome = compare(chain.ops[index], left, right);
  if (index + 1 == chain.ops.size()) return outcome;
  return branch(truthOf(outcome), [&] { return checkComparisons(chain, index + 1, right); }, [&] { return outcome; });
}

Operand Checker::compare(CompareOp op, const Operand& left, const Operand& right) {
  if (op < CompareOp::Is && left.constant.tag() == right.constant.tag() &&
      (left.constant.is(Tag::Int) || left.constant.is(Tag::Str))) {
    if (op <= CompareOp::NotEqual) return boolean(rt::equal(left.constant, right.constant) == (op == CompareOp::Equal));
    return boolean(rt::ordered(left.constant,
                               static_cast<rt::Ordering>(static_cast<int>(op) - static_cast<int>(CompareOp::Less)),
                               right.constant));
  }
  if (op < CompareOp::Is) return perform({Verb::Compare, std::string(spelling(op))}, {left, right});
  if (op == CompareOp::IsNot || op == CompareOp::NotIn)
    return invert(compare(op == CompareOp::IsNot ? CompareOp::Is : CompareOp::In, left, right));
  if (op == CompareOp::In && isLibrary_ && left.constant.is(Tag::Str) && right.constant.is(Tag::Str))
    return boolean(rt::textOf(right.constant).find(rt::textOf(left.constant)) != std::string_view::npos);
  if (op == CompareOp::In) return truthOf(method("__contains__", {right, left}));
  if (const auto stop = blocked(Operands{left, right})) return *stop;
  if (right.type.is(Tag::None)) return isA(left, Tag::None);
  if ((toIr(left.type).tags() & toIr(right.type).tags()) == 0) return boolean(false);
  if (left.type.is(Tag::Class) && left.type.single() && right.type.single()) {
    const Class* type = left.type.single()->type;
    if (type != right.type.single()->type || !type->isLocal) return boolean(type == right.type.single()->type);
  }
  return emit("value.same", {left, right}, Tag::Bool);
}

// Whether the member is an operator method of the library whose annotation does not admit the operand.
bool Checker::declines(const Symbol& member, const Operand& other) {
  const Definition* function = modules_.asDefinition(&member);
  if (!function || !function->module->isLibrary() || other.type.isAny()) return false;
  const Declared& declared = annotations_.resolve(function->parameters[1]->annotation);
  return std::ranges::none_of(other.type.atoms(),
                              [&](const Atom& atom) { return annotations_.admits(declared, atom, &instance_); });
}

bool Checker::isComparisonMethod(std::string_view name) {
  return std::ranges::any_of(kProtocols, [&](const Protocol& protocol) {
    return !protocol.reflected.empty() && name.size() == 6 && name.starts_with("__") &&
           name.substr(2, 2) == protocol.name && name.ends_with("__");
  });
}

Operand Checker::tryOperator(const std::string& name, const Operand& self, const Operand& other,
                             const Action& otherwise) {
  const Symbol* member = modules_.member(modules_.classOf(self.type.atoms().front()), name);
  if (!member || declines(*member, other)) return otherwise();
  const Operand outcome = callMember(self, *member, {{other}});
  // A built-in class's in-place operator returns the value that it was given, which an instance only wraps.
  if (name.starts_with("__i") && member->owner->isBuiltin() && outcome.type.hasValues() && self.type.is(Tag::Instance))
    return self;
  if (!outcome.type.mayBe(Tag::NotImplemented)) return outcome;
  Test declined = plainTest(isA(outcome, Tag::NotImplemented));
  // That the next way would fail is no error unless this one must decline.
  const std::size_t errorsBefore = instance_.errors.size();
  const Operand value =
      branch(declined, otherwise, [&] { return outcome.as(types_.without(outcome.type, Tag::NotImplemented)); });
  if (declined.whenFalse.isReachable) instance_.errors.resize(errorsBefore);
  return value;
}

Operand Checker::tryBothWays(const std::string& name, const Operand& left, const std::string& reflection,
                             const Operand& right, bool rightFirst, const Action& otherwise) {
  if (rightFirst)
    return tryOperator(reflection, right, left, [&] { return tryOperator(name, left, right, otherwise); });
  return tryOperator(name, left, right, [&] { return tryOperator(reflection, right, left, otherwise); });
}

Operand Checker::binary(const Operation& operation, const Operand& left, const Operand& right) {
  const std::string& symbol = operation.name;
  if (symbol == "+" && isPlainTuple(left, "__add__") && isPlainTuple(right, "__radd__")) {
    Operands items;
    for (const Operand* side : {&left, &right}) {
      for (std::int64_t index = 0; index < std::ssize(side->type.single()->items); ++index)
        items.push_back(tupleItem(*side, index));
    }
    return makeTuple(items);
  }
  if (symbol == "**" && left.type.is(Tag::Int) && right.constant.is(Tag::Int) && right.constant.asInt() < 0) {
    return binary(operation, emit("int.to_float", {left}, Tag::Float), right);
  }
  // `int | None` is the tuple of its classes, which is all that `isinstance` needs.
  if (symbol == "|" &&
      (left.type.is(Tag::Class) || right.type.is(Tag::Class) || (left.type.fixedTuple() && right.type.is(Tag::None)))) {
    return makeTuple(
        {left.type.is(Tag::None) ? classOf(left) : left, right.type.is(Tag::None) ? classOf(right) : right});
  }
  const std::string_view name = protocolOf(symbol).name;
  const Action refuse = [&] {
    const Operand error = fail(ErrorKind::TypeError, "unsupported operand types for {}{}: '{}' and '{}'", symbol,
                               operation.verb == Verb::InPlace ? "=" : "", describe(left.type), describe(right.type));
    if (symbol == "+" && left.type.is(Tag::Str) != right.type.is(Tag::Str) && !left.type.is(Tag::None) &&
        !right.type.is(Tag::None))
      lastError().note("to join them as text, use str(...) or an f-string");
    return error;
  };
  const std::string reflection = fmt::format("__r{}__", name);
  const Class& first = modules_.classOf(left.type.atoms().front());
  const Class& second = modules_.classOf(right.type.atoms().front());
  const bool overrides =
      isStrictSubclass(second, first) && modules_.member(second, reflection) != modules_.member(first, reflection);
  const Action forward = [&] {
    return tryBothWays(fmt::format("__{}__", name), left, reflection, right, overrides, refuse);
  };
  return operation.verb == Verb::InPlace ? tryOperator(fmt::format("__i{}__", name), left, right, forward) : forward();
}

Operand Checker::richCompare(const std::string& symbol, const Operand& left, const Operand& right) {
  const Protocol& protocol = protocolOf(symbol);
  // A subclass's own `__eq__` also decides `!=`, before the `__ne__` of a built-in base.
  const Class& type = modules_.classOf(left.type.atoms().front());
  if (const Symbol* inherited = symbol == "!=" ? modules_.member(type, "__ne__") : nullptr;
      inherited && inherited->owner->isBuiltin() && !type.isBuiltin())
    return invert(truthOf(richCompare("==", left, right)));
  const Action fallBack = [&] {
    if (symbol == "==") return compare(CompareOp::Is, left, right);
    if (symbol == "!=") return invert(truthOf(richCompare("==", left, right)));
    return fail(ErrorKind::TypeError, "'{}' is not supported between '{}' and '{}'", symbol, describe(left.type),
                describe(right.type));
  };
  return tryBothWays(fmt::format("__{}__", protocol.name), left, fmt::format("__{}__", protocol.reflected), right,
                     isStrictSubclass(modules_.classOf(right.type.atoms().front()), type), fallBack);
}

Operand Checker::truthOfKnown(const Operand& value) {
  if (value.type.is(Tag::Bool)) return value;
  if (value.type.is(Tag::None)) return boolean(false);
  if (isPlainTuple(value, "__bool__") && isPlainTuple(value, "__len__"))
    return boolean(!value.type.single()->items.empty());
  const Class& type = modules_.classOf(value.type.atoms().front());
  if (const Symbol* member = modules_.member(type, "__bool__")) {
    const Operand truth = callMember(value, *member, {});
    if (!truth.type.hasValues() || truth.type.mayBe(Tag::Bool))
      return cast(truth, truth.type.isError() ? truth.type : types_.of(Tag::Bool));
    return fail(ErrorKind::TypeError, "__bool__ should return bool, not {}", describe(truth.type));
  }
  if (const Symbol* member = modules_.member(type, "__len__")) return truthOf(callMember(value, *member, {}));
  return boolean(true);
}

}  // namespace taper::frontend
