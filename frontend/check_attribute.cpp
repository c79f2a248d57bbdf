// Attributes and methods of a value whose class is known.
#include <fmt/format.h>

#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

using Role = Symbol::Role;

// What is said of a value that lacks a special method.
constexpr auto kLacks = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"__getitem__", "is not subscriptable"},
    {"__setitem__", "does not support item assignment"},
    {"__delitem__", "does not support item deletion"},
    {"__iter__", "is not iterable"},
    {"__next__", "is not an iterator"},
    {"__reversed__", "is not reversible"},
    {"__len__", "has no len()"},
    {"__call__", "is not callable"},
    {"__enter__", "is not a context manager"},
    {"__index__", "cannot be interpreted as an integer"},
    {"__neg__", "does not support unary '-'"},
    {"__pos__", "does not support unary '+'"},
    {"__invert__", "does not support '~'"},
});

Module* asModule(const Atom& atom) {
  return atom.function && atom.function->kind == Definition::Kind::Module ? atom.function->module : nullptr;
}

std::vector<std::string> attributeNames(const Class& type) {
  std::vector<std::string> names = type.runtime->slots;
  for (const Class* each = &type; each; each = each->base) {
    for (const auto& entry : each->members) names.push_back(entry.first);
    for (const Module* module : each->methodModules) {
      for (const auto& entry : module->symbols) names.push_back(entry.first);
    }
  }
  return names;
}

}  // namespace

using rt::ErrorKind;
using rt::Tag;

Operand Checker::classOf(const Operand& value) {
  Type type = value.type.isAny() ? types_.any() : Type();
  for (const Atom& atom : value.type.atoms())
    type = types_.join(type, types_.of({.tag = Tag::Class, .type = &modules_.classOf(atom)}));
  if (const Atom* known = type.single()) return constant(rt::Value::ofObject(*known->type->runtime));
  return emit("value.type_of", {value}, type);
}

// The int that a member of an IntEnum stands for.
std::optional<Operand> Checker::enumValue(const Operand& value) {
  if (!std::ranges::all_of(value.type.atoms(), isIntEnum)) return std::nullopt;
  return cast(perform({Verb::Get, "_value_"}, {value}), types_.of(Tag::Int));
}

bool Checker::hasAttribute(const Atom& atom, const std::string& name) {
  if (Module* module = asModule(atom)) return modules_.attribute(*module, name) != nullptr;
  if (atom.tag == Tag::Class && atom.type->isEnum && modules_.member(*atom.type, "_class" + name)) return true;
  const Class& type = modules_.classOf(atom);
  const bool isOwn = atom.tag == Tag::Class && !name.starts_with("__") && modules_.member(*atom.type, name);
  return isOwn || type.slotOf(name) || modules_.member(type, name);
}

// A slot may be unassigned, and a property may raise AttributeError.
Operand Checker::testAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (atom.tag != Tag::Instance) return boolean(hasAttribute(atom, name));
  const Symbol* member = modules_.member(*atom.type, name);
  if (member && member->role == Role::Property) {
    const auto handler = [&](const Operand& exception) {
      const Operand expected =
          constant(rt::Value::ofObject(*modules_.classNamed("builtins", "AttributeError").runtime));
      return branch(
          isInstance(exception, expected), [&] { return boolean(false); },
          [&] { return reraise(exception), Operand{}; });
    };
    return attempt([&] { return getMember(object, *member), boolean(true); }, handler);
  }
  const std::optional<std::size_t> slot = atom.type->slotOf(name);
  return member || !slot ? boolean(member != nullptr) : invert(isA(rawSlot(object, *slot), Tag::Unbound));
}

Operand Checker::rawSlot(const Operand& object, std::size_t slot) {
  return emit("instance.get", {object, integer(static_cast<std::int64_t>(slot))},
              types_.join(types_.any(), types_.of(Tag::Unbound)));
}

Operand Checker::missingAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (atom.type && atom.type->fault) return erroneous();
  const auto* lack = std::ranges::find(kLacks, name, &decltype(kLacks)::value_type::first);
  if (lack != kLacks.end()) return fail(ErrorKind::TypeError, "'{}' {}", describe(object.type), lack->second);
  std::vector<std::string> names;
  std::string subject = fmt::format("'{}'", describe(object.type));
  if (const Module* module = asModule(atom)) {
    subject = fmt::format("module '{}'", module->name);
    names = modules_.namesIn(*module);
  } else {
    if (atom.tag == Tag::Class) subject = fmt::format("{} '{}'", atom.type->isEnum ? "enum" : "class", atom.type->name);
    names = attributeNames(atom.type ? *atom.type : modules_.classOf(atom));
  }
  const Operand error = fail(ErrorKind::AttributeError, "{} has no attribute '{}'", subject, name);
  if (atom.tag == Tag::Class && !atom.type->enumMembers.empty()) {
    lastError().note("its members are {}", fmt::format("{}", fmt::join(atom.type->enumMembers, ", ")));
  } else {
    lastError().suggest(name, names);
  }
  return error;
}

Operand Checker::getAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (Module* module = asModule(atom)) {
    const Symbol* symbol = modules_.attribute(*module, name);
    return symbol ? readSymbol(*symbol) : missingAttribute(object, name);
  }
  if (const Symbol* own = atom.tag == Tag::Class ? modules_.member(*atom.type, name) : nullptr) {
    if (own->role == Role::Property) return unsupported("reading a property from its class is");
    return own->role == Role::ClassMethod ? getMember(object, *own) : readSymbol(*own);
  }
  const Class& type = modules_.classOf(atom);
  const bool isEnumsOwn =
      type.isEnum && (name == "name" || name == "value") && std::ranges::count(type.enumMembers, name) != 0;
  const Symbol* member = modules_.member(isEnumsOwn ? *type.base : type, name);
  const std::optional<std::size_t> slot = type.slotOf(name);
  if (slot && (!member || member->role != Role::Property)) return readSlot(object, *slot, name);
  if (member) return getMember(member->role == Role::ClassMethod ? classOf(object) : object, *member);
  const std::optional<Operand> number = enumValue(object);
  return number && hasAttribute({Tag::Int}, name) ? getAttribute(*number, name) : missingAttribute(object, name);
}

Operand Checker::getMember(const Operand& object, const Symbol& member) {
  if (member.role == Role::Plain) {
    const Operand value = readSymbol(member);
    if (member.variable && !value.type.isAny() && value.type.mayBe(Tag::Function))
      return unsupported("a function stored in a class variable is");
    return value;
  }
  Definition& function = *modules_.asDefinition(&member);
  if (member.role == Role::Property) return callDefinition(function, {{object}});
  Definition& bound = modules_.boundMethod(function);
  const Type type = types_.of({.tag = Tag::Function,
                               .function = &bound,
                               .site = types_.site(node_, instance_.context, Tag::Function, function.owner)});
  types_.store(type, 0, object.type);
  return emit("function.bind", {integer(bound.id), text(bound.name), object}, type);
}

// An attribute that has not been assigned is the class's of the same name, if there is one.
Operand Checker::readSlot(const Operand& object, std::size_t slot, const std::string& name) {
  const Class& type = *object.type.atoms().front().type;
  const Operand raw = rawSlot(object, slot);
  const auto own = [&] {
    const rt::Value ifUnbound =
        rt::Tuple::of({rt::Str::make("AttributeError"),
                       rt::Str::make(fmt::format("'{}' object has no attribute '{}'", type.name, name))});
    const Operand value = cast(raw, types_.contents(object.type, slot, &instance_), ifUnbound);
    const auto annotation = type.annotations.find(name);
    if (!value.type.isAny() || annotation == type.annotations.end() || !type.module->isLibrary()) return value;
    return coerce(value, annotations_.resolve(*type.module, annotation->second), true, [&] { return name; });
  };
  const Symbol* shared = modules_.member(type, name);
  return shared ? branch(isA(raw, Tag::Unbound), [&] { return getMember(object, *shared); }, own) : own();
}

Operand Checker::setAttribute(const Operand& object, const std::string& name, const Operand& value) {
  const Atom& atom = object.type.atoms().front();
  Module* module = asModule(atom);
  if (module || atom.tag == Tag::Class) {
    const Symbol* symbol = module ? modules_.attribute(*module, name) : modules_.member(*atom.type, name);
    if (!symbol) return missingAttribute(object, name);
    if (!symbol->variable || (!module && (atom.type->isEnum || !atom.type->members.contains(name)))) {
      return fail(ErrorKind::AttributeError, "'{}' of {} cannot be replaced", name, describe(object.type));
    }
    Variable& variable = *symbol->variable;
    if (!std::exchange(variable.isWrittenElsewhere, true))
      inference_.requeue(inference_.instantiate(*variable.owner, {}, nullptr));
    readSymbol(*symbol);
    writeVariable(variable, value);
    return none();
  }
  const Class& type = modules_.classOf(atom);
  if (const Symbol* member = modules_.member(type, name); member && member->role == Role::Property) {
    if (member->setter) return callDefinition(*member->setter, {{object, value}});
    return fail(ErrorKind::AttributeError, "property '{}' of '{}' has no setter", name, type.name);
  }
  const std::optional<std::size_t> slot = type.slotOf(name);
  if (!slot) {
    const Operand error = missingAttribute(object, name);
    if (!type.module->isLibrary())
      lastError().note("an object has only the attributes that its class annotates or assigns");
    return error;
  }
  Operand stored = value;
  if (const auto annotation = type.annotations.find(name);
      annotation != type.annotations.end() && !value.constant.is(Tag::None)) {
    const Class* owner = &type;
    while (owner->module->file.get() != annotation->second->span.file) owner = owner->base;
    stored = coerce(value, annotations_.resolve(*owner->module, annotation->second), false,
                    [&] { return fmt::format("attribute '{}'", name); });
  }
  types_.store(object.type, *slot, stored.type);
  return emit("instance.set", {object, integer(static_cast<std::int64_t>(*slot)), stored}, Tag::None);
}

Operand Checker::callMethod(const Operand& object, const std::string& name, Arguments arguments) {
  const Atom& atom = object.type.atoms().front();
  if (atom.tag == Tag::Tuple && name == "__getitem__" && arguments.positional.size() == 1 &&
      arguments.positional[0].constant.is(Tag::Int)) {
    return tupleItem(object, arguments.positional[0].constant.asInt());
  }
  if (atom.tag == Tag::Class) {
    // An enum's class answers `len`, `iter` and the like through class methods named `_class__len__` and so on.
    const Symbol* own = atom.type->isEnum ? modules_.member(*atom.type, "_class" + name) : nullptr;
    if (!own) own = modules_.member(*atom.type, name);
    if (own && own->role == Role::ClassMethod) return callMember(object, *own, std::move(arguments));
  }
  const Class& type = modules_.classOf(atom);
  const Symbol* member =
      atom.tag == Tag::Class || asModule(atom) || type.slotOf(name) ? nullptr : modules_.member(type, name);
  if (member) return callMember(object, *member, std::move(arguments));
  if (name == "__contains__" && !hasAttribute(atom, name) && arguments.positional.size() == 1) {
    return callLibrary("_contains", {object, arguments.positional.front()});
  }
  return performCall({Verb::Call}, getAttribute(object, name), arguments);
}

Operand Checker::callMember(const Operand& object, const Symbol& member, Arguments arguments) {
  if (member.role == Role::Plain || member.role == Role::Property)
    return performCall({Verb::Call}, getMember(object, member), arguments);
  const bool wantsClass = member.role == Role::ClassMethod && !object.type.is(Tag::Class);
  arguments.positional.insert(arguments.positional.begin(), wantsClass ? classOf(object) : object);
  return callDefinition(*modules_.asDefinition(&member), arguments);
}

}  // namespace taper::frontend
