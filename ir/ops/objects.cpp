#include "runtime/objects.h"

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/compare.h"
#include "runtime/copy.h"
#include "runtime/format.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"

namespace taper::ir {
namespace {

using rt::ErrorKind;
using rt::Value;
using Text = std::string_view;

constexpr Effects kInspects = kRaises | kReads | kCallsScript;

Value& slotAt(std::span<Value> slots, Int index) { return slots[rt::checkIndex(index, std::ssize(slots), "slot")]; }

bool setNamed(rt::Instance& self, Text name, const Value& value) {
  const auto found = std::ranges::find(self.type->slots, name);
  if (found != self.type->slots.end()) self.set(found - self.type->slots.begin(), value);
  return found != self.type->slots.end();
}

[[noreturn]] void raiseNamed(Text kind, Text message) {
  throw rt::makeError(rt::errorNamed(kind).value_or(ErrorKind::SystemError), message);
}

void addValueOps(Registry& ops) {
  define(ops, "value.not_implemented() -> NotImplemented", kPure, [] { return Value::notImplemented(); });
  define(ops, "value.same(a: object, b: object) -> bool", kPure,
         [](const Value& a, const Value& b) { return a.isSame(b); });
  define(ops, "value.identity(a: object) -> int", kWorld, [](const Value& a) { return a.bits(); });
  define(ops, "value.type_of(a: object) -> type", kPure,
         [](const Value& a) { return Value::ofObject(rt::classOf(a)); });
  define(ops, "value.equal(a: object, b: object) -> bool", kInspects,
         [](const Value& a, const Value& b) { return rt::equal(a, b); });
  define(ops, "value.matches(a: object, b: object) -> bool", kInspects,
         [](const Value& a, const Value& b) { return rt::sameOrEqual(a, b); });
  define(ops, "value.hash(a: object) -> int", kInspects, [](const Value& a) { return rt::hashOf(a); });
  define(ops, "value.repr(a: object) -> str", kInspects, [](const Value& a) { return rt::repr(a); });
  define(ops, "value.ascii(a: object) -> str", kInspects, [](const Value& a) { return rt::ascii(a); });
  define(ops, "value.str(a: object) -> str", kInspects, [](const Value& a) { return rt::str(a); });
  define(ops, "value.format(a: object, specification: str) -> str", kInspects,
         [](const Value& a, Text specification) { return rt::format(a, specification); });
  define(ops, "value.format_percent(pattern: str, arguments: object) -> str", kInspects,
         [](Text pattern, const Value& arguments) { return rt::formatPercent(pattern, arguments); });
  define(ops, "value.underlying(a: Any) -> Any", kReads, [](const Value& a) { return rt::underlying(a); });
  define(ops, "value.copy(a: T) -> T", kRaises | kWorld, [](const Value& a) { return rt::shallowCopy(a); });
  define(ops, "value.deep_copy(a: T, memo: dict[K, V]) -> T", kInspects | kWorld,
         [](const Value& a, rt::Dict& memo) { return rt::deepCopy(a, memo); });
  // Does nothing, but the value lives until here.
  define(ops, "value.keep(a: Any | Unbound) -> None", kWorld, [](const Value&) {});
  define(ops, "error.throw(kind: str, message: str) -> Never", kRaises,
         [](Text kind, Text message) { raiseNamed(kind, message); });
}

// What the built-in classes' own methods do. They ignore the special methods of a subclass, which may be calling them.
void addBuiltinOps(Registry& ops) {
  define(ops, "builtin.equal(a: object, b: object) -> bool", kInspects,
         [](const Value& a, const Value& b) { return rt::equalAsBuiltins(a, b); });
  define(ops, "builtin.ordered(a: object, ordering: int, b: object) -> bool", kInspects,
         [](const Value& a, Int ordering, const Value& b) {
           return rt::orderedAsBuiltins(a, static_cast<rt::Ordering>(ordering & 3), b);
         });
  define(ops, "builtin.hash(a: object) -> int", kInspects,
         [](const Value& a) { return rt::hashAsBuiltin(rt::underlying(a)); });
  define(ops, "builtin.repr(a: object) -> str", kInspects,
         [](const Value& a) { return rt::reprAsBuiltin(rt::underlying(a)); });
}

// The class, among a local class and its bases, that the `class` statement with this id made.
rt::Class& madeBy(rt::Class& type, Int id) {
  rt::Class* found = &type;
  while (found && found->id != id) found = found->base;
  if (!found) rt::raise(ErrorKind::TypeError, "'{}' does not derive from the class that defines this", type.name);
  return *found;
}

void addTypeOps(Registry& ops) {
  define(ops, "type.id(of: type) -> int", kPure, [](rt::Class& type) { return type.id; });
  define(ops, "type.qualified_name(of: type) -> str", kPure, [](rt::Class& type) { return type.qualifiedName; });
  define(ops, "type.module(of: type) -> str", kPure, [](rt::Class& type) { return type.module; });
  define(ops, "type.new(like: type, base: type, variables: int) -> type", kWorld,
         [](rt::Class& like, rt::Class& base, Int variables) { return rt::Class::makeLocal(like, base, variables); });
  define(ops, "type.ancestor(of: type, id: int) -> type", kRaises,
         [](rt::Class& type, Int id) { return Value::ofObject(madeBy(type, id)); });
  define(ops, "type.get(of: type, slot: int) -> Any | Unbound", kReads,
         [](rt::Class& type, Int slot) { return slotAt(type.variables, slot); });
  define(ops, "type.set(of: type, slot: int, value: Any | Unbound) -> None", kWrites | kWorld,
         [](rt::Class& type, Int slot, const Value& value) { type.noteStore(slotAt(type.variables, slot) = value); });
}

}  // namespace

void addObjectOps(Registry& ops) {
  addValueOps(ops);
  addBuiltinOps(ops);
  addTypeOps(ops);
  define(ops, "type.name(of: type) -> str", kPure, [](rt::Class& type) { return type.name; });
  define(ops, "type.derives(of: type, base: type) -> bool", kPure,
         [](rt::Class& type, rt::Class& base) { return type.derivesFrom(base); });

  // The checker knows more of these than their signatures say, and emits them itself.
  define(ops, "instance.new(of: type) -> instance", kAllocates,
         [](rt::Class& type) { return rt::Instance::make(type); });
  define(ops, "instance.get(self: instance, slot: int) -> Any | Unbound", kReads,
         [](rt::Instance& self, Int slot) { return slotAt(self.slots(), slot); });
  define(ops, "instance.set(self: instance, slot: int, value: Any | Unbound) -> None", kWrites,
         [](rt::Instance& self, Int slot, const Value& value) { self.noteStore(slotAt(self.slots(), slot) = value); });
  // False if the class has no such slot. Inference does not see the store, so the instance must have escaped.
  define(ops, "instance.set_named(self: instance, name: str, value: Any) -> bool", kWrites,
         [](rt::Instance& self, Text name, const Value& value) { return setNamed(self, name, value); });
  define(ops, "instance.has_named(self: instance, name: str) -> bool", kReads, [](rt::Instance& self, Text name) {
    const auto found = std::ranges::find(self.type->slots, name);
    return found != self.type->slots.end() && self.slots()[found - self.type->slots.begin()].isBound();
  });
  define(ops, "instance.clear_named(self: instance, name: str) -> bool", kWrites,
         [](rt::Instance& self, Text name) { return setNamed(self, name, {}); });
  define(ops, "cell.new(value: Any | Unbound) -> cell", kAllocates,
         [](const Value& value) { return rt::Cell::make(value); });
  define(ops, "cell.get(box: cell) -> Any | Unbound", kReads, [](rt::Cell& box) { return box.value; });
  define(ops, "cell.set(box: cell, value: Any | Unbound) -> None", kWrites,
         [](rt::Cell& box, const Value& value) { box.noteStore(box.value = value); });
  define(ops, "function.new(id: int, name: str, *captures: Any) -> function", kAllocates,
         [](Int id, const Value& name, Rest captures) { return rt::Function::make(id, name, captures); });
  define(ops, "function.bind(id: int, name: str, receiver: Any) -> function", kAllocates,
         [](Int id, const Value& name, const Value& receiver) { return rt::Function::bind(id, name, receiver); });
  define(ops, "function.described(of: T, name: str, documentation: str | None) -> T", kWorld,
         [](rt::Function& function, const Value& name, const Value& documentation) {
           rt::Ref<rt::Function> copy = rt::Function::make(function.id, name, function.captures());
           copy->isMethod = function.isMethod;
           copy->documentation = documentation;
           return copy;
         });
  define(ops, "function.documentation(of: function, own: str | None) -> str | None", kReads,
         [](rt::Function& function, const Value& own) {
           return function.documentation.isBound() ? function.documentation : own;
         });
  define(ops, "function.capture(of: function, index: int) -> Any", kPure,
         [](rt::Function& function, Int index) { return slotAt(function.captures(), index); });
  define(ops, "function.id(of: function) -> int", kPure, [](rt::Function& function) { return function.id; });
  define(ops, "function.describe(of: function, name: str, documentation: str | None) -> None", kRaises | kWorld,
         [](rt::Function& function, const Value& name, const Value& documentation) {
           // Every run of a `def` that captures nothing gives the same value.
           if (function.captureCount == 0 || function.isMethod)
             rt::raise(ErrorKind::AttributeError,
                       "only a closure's name and docstring can be set; functools.wraps suits any function");
           function.name = name;
           function.documentation = documentation;
         });
  define(ops, "function.name(of: function) -> str", kReads, [](rt::Function& function) { return function.name; });
}

}  // namespace taper::ir
