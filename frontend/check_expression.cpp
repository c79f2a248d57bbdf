// Literals, displays, subscripts and the dispatch to every other kind of expression.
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
      case Kind::Attribute:
        return perform({Verb::Get, expression.cast<lang::Attribute>().name},
                       {check(*expression.cast<lang::Attribute>().object)});
      case Kind::Literal: {
        if (const std::optional<rt::Value> known = modules_.constantOf(*module_, expression)) return constant(*known);
        const lang::LiteralKind kind = expression.cast<lang::Literal>().type;
        if (kind == lang::LiteralKind::HugeInt)
          return fail(ErrorKind::OverflowError, "this number does not fit in a 64-bit int");
        return unsupported(kind == lang::LiteralKind::Bytes ? "bytes are" : "complex numbers are");
      }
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
  value.isLenient = value.isLenient || expression.kind == Kind::Attribute;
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

Operand Checker::tupleItem(const Operand& tuple, std::int64_t index) {
  const Atom* atom = tuple.type.single();
  if (!atom || atom->variadic) return primitive("tuple.get", {tuple, integer(index)});
  const std::int64_t length = std::ssize(atom->items);
  if (index < -length || index >= length)
    return fail(ErrorKind::IndexError, "index {} is out of range for {}", index, describe(tuple.type));
  if (index < 0) index += length;
  if (tuple.isConstant()) return constant(tuple.constant.as<rt::Tuple>().items()[index]);
  return cast(emit("tuple.get", {tuple, integer(index)}, types_.any()), atom->items[index]);
}

Operand Checker::checkSubscript(const lang::Subscript& subscript) {
  const Operand object = check(*subscript.object);
  const Atom* atom = object.type.single();
  // `list[int]` is `list`, as far as a running program cares.
  if (atom && atom->tag == Tag::Class && !atom->type->isEnum && !atom->type->fault) return object;

  // Slicing a tuple by literals keeps each item's type.
  const auto* slice = subscript.index->as<lang::Slice>();
  if (slice && atom && atom->tag == Tag::Tuple && !atom->variadic) {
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
