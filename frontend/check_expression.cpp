// Literals, displays, subscripts and the dispatch to every other kind of expression.
#include <cmath>

#include "frontend/checker.h"
#include "runtime/sequences.h"

namespace taper::frontend {
namespace {

// A longer display is built item by item, so that few values are live at once.
constexpr std::size_t kMostItemsAtOnce = 32;

}  // namespace

using lang::Collection;
using lang::Kind;
using rt::ErrorKind;
using rt::Tag;

Operand Checker::check(const lang::Expr& expression) {
  if (!flow_.isReachable) return {};
  const At at(*this, expression);
  Operand value = [&]() -> Operand {
    switch (expression.kind) {
      case Kind::Name: return readName(expression.cast<lang::Name>());
      case Kind::Call: return checkCall(expression.cast<lang::Call>());
      case Kind::Unary: return checkUnary(expression.cast<lang::Unary>());
      case Kind::Binary: return checkBinary(expression.cast<lang::Binary>());
      case Kind::Logical: return checkLogical(expression.cast<lang::Logical>());
      case Kind::Display: return checkDisplay(expression.cast<lang::Display>());
      case Kind::Subscript: return checkSubscript(expression.cast<lang::Subscript>());
      case Kind::Comprehension: return checkComprehension(expression.cast<lang::Comprehension>());
      case Kind::FormatString: return checkFormatString(expression.cast<lang::FormatString>());
      case Kind::Yield: return checkYield(expression.cast<lang::Yield>());
      case Kind::Lambda: return makeFunction(modules_.define(*module_, expression));
      case Kind::Compare:
        return checkComparisons(expression.cast<lang::Compare>(), 0,
                                check(*expression.cast<lang::Compare>().operands.front()));
      case Kind::Attribute: return checkAttribute(expression.cast<lang::Attribute>());
      case Kind::Literal: return checkLiteral(expression.cast<lang::Literal>());
      case Kind::Walrus: {
        const Operand assigned = check(*expression.cast<lang::Walrus>().value);
        assign(*expression.cast<lang::Walrus>().target, assigned);
        return assigned;
      }
      case Kind::Conditional: {
        const auto& choice = expression.cast<lang::Conditional>();
        return branch(
            test(*choice.test), [&] { return check(*choice.then); }, [&] { return check(*choice.otherwise); });
      }
      case Kind::Slice: {
        const auto& slice = expression.cast<lang::Slice>();
        Operands bounds;
        for (const lang::Expr* bound : {slice.start, slice.stop, slice.step})
          bounds.push_back(bound ? check(*bound) : none());
        return callLibrary("slice", std::move(bounds));
      }
      case Kind::Await: return fail(ErrorKind::NotImplementedError, "'await' is not supported");
      default: return fail(ErrorKind::TypeError, "a starred expression cannot be used here");
    }
  }();
  value.span = expression.span;
  if (flow_.isReachable) value.type = applyFacts(expression, value.type);
  return value;
}

Operand Checker::checkLiteral(const lang::Literal& literal) {
  if (const std::optional<rt::Value> known = modules_.constantOf(*module_, literal)) return constant(*known);
  if (literal.type == lang::LiteralKind::HugeInt)
    return fail(ErrorKind::OverflowError, "this number does not fit in a 64-bit int");
  // A minus sign before it negates the whole number.
  const Operand number =
      callLibrary("complex", {constant(rt::Value::ofFloat(0)), constant(rt::Value::ofFloat(std::abs(literal.real)))});
  return std::signbit(literal.real) ? method("__neg__", {number}) : number;
}

// What may fail on an attribute is reported only if its class declares it a union.
Operand Checker::checkAttribute(const lang::Attribute& access) {
  if (isSuper(*access.object)) return checkSuper(access, nullptr);
  const Operand object = check(*access.object);
  Operand value = perform({Verb::Get, access.name}, {object});
  value.isLenient = true;
  const Class* type = object.type.atoms().empty() || isLibrary_ ? nullptr : object.type.atoms().front().type;
  if (type && type->annotations.contains(access.name)) {
    value.declared = &annotations_.resolve(type->annotations.find(access.name)->second);
    value.isLenient = std::ssize(value.declared->members) - (value.declared->names(Tag::None) ? 1 : 0) < 2;
  }
  return value;
}

Operand Checker::checkDisplay(const lang::Display& display) {
  if (display.collection == Collection::List) return collect(display.items);
  if (display.collection == Collection::Tuple) {
    if (display.items.size() > kMostItemsAtOnce ||
        std::ranges::count(display.items, Kind::Starred, &lang::Node::kind) != 0) {
      return primitive("tuple.from_list", {collect(display.items)});
    }
    Operands items;
    for (const lang::Expr* item : display.items) items.push_back(check(*item));
    return makeTuple(items);
  }
  const Operand table = primitive(display.collection == Collection::Dict ? "dict.new" : "set.new", {});
  for (const lang::Expr* item : display.items) {
    const At at(*this, *item);
    const auto* entry = item->as<lang::Entry>();
    if (entry && entry->key) {
      primitive("dict.set", {table, check(*entry->key), check(*entry->value)});
    } else if (entry || item->as<lang::Starred>()) {
      method("update", {table, check(entry ? *entry->value : *item->cast<lang::Starred>().value)});
    } else {
      primitive("set.add", {table, check(*item)});
    }
  }
  return table;
}

// A new list of the items, some of which may be starred.
Operand Checker::collect(std::span<const lang::Expr* const> items) {
  Operands first;
  for (; !items.empty() && !items.front()->as<lang::Starred>() && first.size() < kMostItemsAtOnce;
       items = items.subspan(1)) {
    first.push_back(check(*items.front()));
  }
  const Operand list = primitive("list.new", std::move(first));
  for (const lang::Expr* item : items) {
    const auto* starred = item->as<lang::Starred>();
    starred ? method("extend", {list, check(*starred->value)}) : primitive("list.append", {list, check(*item)});
  }
  return list;
}

Operand Checker::makeTuple(const Operands& items) {
  if (const auto stop = blocked(items)) return *stop;
  std::vector<Type> types;
  std::vector<rt::Value> constants;
  for (const Operand& item : items) {
    types.push_back(item.type);
    if (item.isConstant()) constants.push_back(item.constant);
  }
  return constants.size() == items.size() ? constant(rt::Tuple::make(constants))
                                          : emit("tuple.new", items, types_.tuple(std::move(types)));
}

// Whether it is a tuple of known length whose class has not replaced that method.
bool Checker::isPlainTuple(const Operand& value, std::string_view method) {
  const Atom* tuple = value.type.fixedTuple();
  if (!tuple || !tuple->type) return tuple != nullptr;
  const Symbol* member = modules_.member(*tuple->type, method);
  return !member || member->owner->isBuiltin();
}

Operand Checker::tupleItem(const Operand& tuple, std::int64_t index) {
  if (!tuple.type.is(Tag::Tuple)) return primitive("tuple.get", {tuple, integer(index)});
  Type type;
  for (const Atom& atom : tuple.type.atoms()) {
    const std::int64_t length = std::ssize(atom.items);
    if (!atom.variadic && (index < -length || index >= length)) continue;
    const Type item = atom.items[atom.variadic ? 0 : index < 0 ? index + length : index];
    type = types_.join(type, atom.isDoubtful && !tuple.type.single() ? types_.doubt(item) : item);
  }
  if (type.isNever() && tuple.type.fixedTuple() && !tuple.type.isDoubtful())
    return fail(ErrorKind::IndexError, "index {} is out of range for {}", index, describe(tuple.type));
  if (tuple.isConstant() && !type.isNever() && tuple.type.fixedTuple()) {
    const std::span<rt::Value> items = tuple.constant.as<rt::Tuple>().items();
    return constant(items[index < 0 ? index + std::ssize(items) : index]);
  }
  return cast(emit("tuple.get", {tuple, integer(index)}, types_.any()), type);
}

Operand Checker::checkSubscript(const lang::Subscript& subscript) {
  const Operand object = check(*subscript.object);
  const Atom* atom = object.type.single();
  // `list[int]` is `list`, as far as a running program cares.
  if (atom && atom->tag == Tag::Class && !atom->type->isEnum) {
    return modules_.member(*atom->type, "__class_getitem__")
               ? method("__class_getitem__", {object, check(*subscript.index)})
               : object;
  }

  // Slicing a tuple by literals keeps each item's type.
  const auto* slice = subscript.index->as<lang::Slice>();
  if (slice && isPlainTuple(object, "__getitem__")) {
    std::vector<rt::Value> bounds;
    for (const lang::Expr* bound : {slice->start, slice->stop, slice->step}) {
      const std::optional<rt::Value> value = bound ? modules_.constantOf(*module_, *bound) : rt::Value::none();
      if (value && (value->is(Tag::None) || (value->is(Tag::Int) && (bound != slice->step || value->asInt() != 0))))
        bounds.push_back(*value);
    }
    if (bounds.size() == 3) {
      const rt::Slice range = rt::Slice::resolve(bounds[0], bounds[1], bounds[2], std::ssize(atom->items));
      Operands items;
      for (std::int64_t index = 0; index < range.count; ++index)
        items.push_back(tupleItem(object, range.start + index * range.step));
      return makeTuple(items);
    }
  }
  return method("__getitem__", {object, check(*subscript.index)});
}

Operand Checker::checkFormatString(const lang::FormatString& string) {
  Operands parts;
  for (const lang::Expr* part : string.parts) {
    const auto* field = part->as<lang::FormatField>();
    Operand value = check(field ? *field->value : *part);
    if (field && !field->conversion.empty()) {
      value = primitive(field->conversion == "r"   ? "value.repr"
                        : field->conversion == "s" ? "value.str"
                                                   : "value.ascii",
                        {value});
    }
    parts.push_back(
        field ? primitive("value.format", {value, field->specification ? check(*field->specification) : text("")})
              : value);
  }
  return parts.size() == 1 ? parts.front() : primitive("str.concat", std::move(parts));
}

}  // namespace taper::frontend
