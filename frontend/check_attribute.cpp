// Reading, writing and calling the attributes of a value whose class is known.
#include <fmt/format.h>

#include "frontend/checker.h"

namespace taper::frontend {
namespace {

using Role = Symbol::Role;

constexpr std::size_t kMostMembersListed = 40;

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
    {"__abs__", "has no abs()"},
    {"__round__", "cannot be rounded"},
    {"__neg__", "does not support unary '-'"},
    {"__pos__", "does not support unary '+'"},
    {"__invert__", "does not support '~'"},
});

bool isObjects(const Symbol& member) { return member.owner->runtime == &rt::objectClass(); }

}  // namespace

using rt::ErrorKind;
using rt::Tag;

// A slot may be unassigned, and a property or `__getattr__` may raise AttributeError.
Operand Checker::testAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (atom.tag != Tag::Instance || name == "__dict__") return boolean(modules_.hasAttribute(atom, name));
  const Symbol* member = modules_.member(*atom.type, name);
  const Symbol* fallback = name.starts_with("__") ? nullptr : modules_.member(*atom.type, "__getattr__");
  const bool isLayers = fallback && atom.type->isLayer && fallback->owner->module->isLibrary();
  if (isLayers && !member && !atom.type->slotOf(name)) return truthOf(method("_holds_", {object, text(name)}));
  const bool hasFallback = fallback && !isLayers;
  if (member ? member->role >= Role::Property : hasFallback) {
    const auto handler = [&](const Operand& exception) {
      return branch(
          isInstance(exception, classValue(modules_.classNamed("builtins", "AttributeError"))),
          [&] { return boolean(false); }, [&] { return reraise(exception), Operand{}; });
    };
    return attempt([&] { return quietly([&] { return getAttribute(object, name); }), boolean(true); }, handler);
  }
  const std::optional<std::size_t> slot = atom.type->slotOf(name);
  return member || !slot ? boolean(member != nullptr) : invert(isA(rawSlot(object, *slot), Tag::Unbound));
}

Operand Checker::missingAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (atom.type && atom.type->fault) return erroneous();
  const auto* lack = std::ranges::find(kLacks, name, &decltype(kLacks)::value_type::first);
  if (lack != kLacks.end()) return fail(ErrorKind::TypeError, "'{}' {}", describe(object.type), lack->second);
  if (atom.tag == Tag::Generator && name == "send")
    return fail(ErrorKind::NotImplementedError, "'send' to a generator is not supported");
  const Module* module = asModule(atom);
  const std::string subject = module ? fmt::format("module '{}'", module->name)
                              : atom.tag == Tag::Class
                                  ? fmt::format("{} '{}'", atom.type->isEnum ? "enum" : "class", atom.type->name)
                                  : fmt::format("'{}'", describe(object.type));
  const Operand error = fail(ErrorKind::AttributeError, "{} has no attribute '{}'", subject, name);
  if (atom.tag == Tag::Class && !atom.type->enumMembers.empty() &&
      atom.type->enumMembers.size() <= kMostMembersListed) {
    lastError().note("its members are {}", fmt::format("{}", fmt::join(atom.type->enumMembers, ", ")));
  } else {
    suggest(name, [&] { return modules_.attributeNames(atom); });
  }
  return error;
}

// What a class has itself, as opposed to what it has as an instance of `type`.
const Symbol* Checker::classMember(const Class& type, const std::string& name) {
  if (const Symbol* special = type.isEnum ? modules_.member(type, "_class" + name) : nullptr) return special;
  const Symbol* own = modules_.member(type, name);
  return own && own->role == Role::Property && modules_.member(modules_.classOf(Tag::Class), name) ? nullptr : own;
}

Operand Checker::getAttribute(const Operand& object, const std::string& name) {
  const Atom& atom = object.type.atoms().front();
  if (Module* module = asModule(atom)) {
    const Symbol* symbol = modules_.attribute(*module, name);
    return symbol ? readSymbol(*symbol) : missingAttribute(object, name);
  }
  if (const Symbol* own = atom.tag == Tag::Class ? classMember(*atom.type, name) : nullptr) {
    if (own->role == Role::Method) return readMember(object, *own);
    if (own->role < Role::Property || own != modules_.member(*atom.type, name)) return getMember(object, *own);
    Operands accessors;
    for (const char* suffix : {"", ".setter", ".deleter"}) {
      const Symbol* accessor = modules_.member(*atom.type, name + suffix);
      accessors.push_back(accessor ? readMember(object, *accessor) : none());
    }
    return callLibrary("property", std::move(accessors));
  }
  const Class& type = modules_.classOf(atom);
  const bool isEnumsOwn = type.isEnum && (name == "name" || name == "value") && type.hasEnumMember(name);
  const Symbol* member = modules_.member(isEnumsOwn ? *type.base : type, name);
  if (const Field* field =
          atom.tag == Tag::Tuple && !(member && !member->owner->isBuiltin()) ? type.fieldNamed(name) : nullptr) {
    const Operand item = tupleItem(object, field - type.fields.data());
    return item.as(types_.doubtNone(item.type));
  }
  const std::optional<std::size_t> slot = type.slotOf(name);
  // A descriptor that has `__set__` comes before the instance's own value.
  const Type shared = member && member->variable ? types_.read(member->variable->cell, &instance_) : Type();
  const bool mayIntercept = member && member->role == Role::Plain && member->variable &&
                            mayBeDescriptor(*member, shared, "__set__") && mayBeDescriptor(*member, shared, "__get__");
  if (slot && (!member || member->role != Role::Property)) {
    const Action own = [&] { return readSlot(object, *slot, name); };
    if (!mayIntercept) return own();
    const auto has = [&](const char* hook) {
      return perform({Verb::HasAttribute, hook}, {readMember(object, *member)});
    };
    const Action described = [&] { return getMember(object, *member); };
    return branch(has("__set__"), [&] { return branch(has("__get__"), described, own); }, own);
  }
  if (member) return getMember(object, *member);
  if (!modules_.mayHaveAttribute(atom, name)) return missingAttribute(object, name);
  // Only a diagnostic: if it is not reported, the layer is asked as Python would ask it.
  if (type.isLayer && !isLibrary_ && !isQuiet_ && flow_.isReachable && !flow_.isSpeculative && handlerFlows_.empty() &&
      name != "save" && !modules_.mayRegister(type, name)) {
    record(fmt::format("'{}' has no attribute '{}'", type.name, name));
    suggest(name, [&] { return modules_.attributeNames(atom); });
  }
  return method("__getattr__", {object, text(name)});
}

Operand Checker::rawSlot(const Operand& object, std::size_t slot) {
  return emit("instance.get", {object, integer(static_cast<std::int64_t>(slot))}, types_.anySlot());
}

// An attribute that has not been assigned is the class's of the same name, if there is one.
Operand Checker::readSlot(const Operand& object, std::size_t slot, const std::string& name) {
  const Class& type = *object.type.atoms().front().type;
  const Operand raw = rawSlot(object, slot);
  const auto own = [&] {
    const Operand value =
        cast(raw, types_.doubtNone(types_.contents(object.type, slot, &instance_)),
             ifUnbound(ErrorKind::AttributeError, fmt::format("'{}' object has no attribute '{}'", type.name, name)));
    const auto annotation = type.annotations.find(name);
    if (!value.type.isAny() || annotation == type.annotations.end() || !annotation->second->span.file->isStandard())
      return value;
    const Operand declared = coerce(value, annotations_.resolve(annotation->second), true, [&] { return name; });
    return declared.as(types_.doubtNone(declared.type));
  };
  const Symbol* shared = modules_.member(type, name);
  const auto fallBack = [&] {
    const Operand value = shared ? getMember(object, *shared) : method("__getattr__", {object, text(name)});
    if (shared && shared->role == Role::CachedProperty) writeSlot(object, name, value);
    return value;
  };
  const bool hasFallback = shared || (!name.starts_with("__") && modules_.member(type, "__getattr__"));
  return hasFallback ? branch(isA(raw, Tag::Unbound), fallBack, own) : own();
}

Operand Checker::writeSlot(const Operand& object, const std::string& name, const Operand& value) {
  if (const auto stop = blocked(Operands{object, value})) return *stop;
  const Class& type = modules_.classOf(object.type.atoms().front());
  const std::optional<std::size_t> slot = type.slotOf(name);
  if (!slot && (type.fieldNamed(name) || modules_.member(type, name)))
    return fail(ErrorKind::AttributeError, "attribute '{}' of '{}' cannot be changed", name, describe(object.type));
  if (!slot) {
    const Operand error = missingAttribute(object, name);
    if (!type.module->isLibrary() || type.tag == Tag::Function)
      lastError().note("an object has only the attributes that its class annotates or assigns");
    return error;
  }
  const auto annotation = type.annotations.find(name);
  const Operand stored = fitDeclaration(value, annotation == type.annotations.end() ? nullptr : annotation->second,
                                        fmt::format("attribute '{}'", name));
  types_.store(object.type, *slot, types_.without(stored.type, Tag::Unbound));
  return emit("instance.set", {object, integer(static_cast<std::int64_t>(*slot)), stored}, Tag::None);
}

// In these three, an Unbound value deletes the attribute.
Operand Checker::setAttribute(const Operand& object, const std::string& name, const Operand& value) {
  const Atom& atom = object.type.atoms().front();
  if (asModule(atom) || atom.tag == Tag::Class) return setVariableOf(object, name, value);
  const Class& type = modules_.classOf(atom);
  if (type.isFrozen && (type.isDataclass || type.fieldNamed(name))) {
    const std::string message = fmt::format("cannot {} field '{}' of the frozen dataclass '{}'",
                                            value.type.is(Tag::Unbound) ? "delete" : "assign to", name, type.name);
    const Operand error = failAs(modules_.classNamed("dataclasses", "FrozenInstanceError"), message);
    lastError().note("dataclasses.replace() makes a changed copy");
    return error;
  }
  const bool deletes = value.type.is(Tag::Unbound);
  const Symbol* hook = modules_.member(type, deletes ? "__delattr__" : "__setattr__");
  const Symbol* member = modules_.member(type, name);
  const bool isLayers = type.isLayer && hook->owner->module->isLibrary();
  if (isObjects(*hook) || (isLayers && member && member->role == Role::Property))
    return storeAttribute(object, name, value);
  if (const auto annotation = type.annotations.find(name);
      isLayers && !deletes && annotation != type.annotations.end() && !annotation->second->span.file->isStandard())
    return callMember(object, *hook,
                      {{text(name), fitDeclaration(value, annotation->second, fmt::format("attribute '{}'", name))}});
  return callMember(object, *hook, {deletes ? Operands{text(name)} : Operands{text(name), value}});
}

Operand Checker::storeAttribute(const Operand& object, const std::string& name, const Operand& value) {
  const Class& type = modules_.classOf(object.type.atoms().front());
  const bool deletes = value.type.is(Tag::Unbound);
  const Operands given = deletes ? Operands() : Operands{value};
  const Symbol* member = modules_.member(type, name);
  if (member && member->role == Role::Property) {
    const std::string_view kind = deletes ? "deleter" : "setter";
    const Symbol* accessor = modules_.member(type, fmt::format("{}.{}", name, kind));
    if (accessor && accessor->owner->derivesFrom(*member->owner)) return callMember(object, *accessor, {given});
    return fail(ErrorKind::AttributeError, "property '{}' of '{}' has no {}", name, type.name, kind);
  }
  const Action store = [&] {
    if (const std::optional<std::size_t> slot = type.slotOf(name); slot && deletes)
      cast(rawSlot(object, *slot), types_.any(),
           ifUnbound(ErrorKind::AttributeError, fmt::format("'{}' object has no attribute '{}'", type.name, name)));
    return writeSlot(object, name, value);
  };
  const std::string hook = deletes ? "__delete__" : "__set__";
  const Operand shared = member && member->variable && !member->isData && member->role == Role::Plain
                             ? readMember(object, *member)
                             : Operand{};
  if (!member || !mayBeDescriptor(*member, shared.type, hook) || shared.type.isNever()) return store();
  Operands operands{shared, object};
  if (!deletes) operands.push_back(value);
  return branch(perform({Verb::HasAttribute, hook}, {shared}), [&] { return method(hook, operands); }, store);
}

Operand Checker::setVariableOf(const Operand& object, const std::string& name, const Operand& value) {
  const Atom& atom = object.type.atoms().front();
  Module* module = asModule(atom);
  const Symbol* symbol = module ? modules_.attribute(*module, name) : modules_.member(*atom.type, name);
  if (!symbol) {
    const Operand error = missingAttribute(object, name);
    lastError().note("only the variables that a {} already has may be assigned", module ? "module" : "class");
    return error;
  }
  const bool isMember = !module && (symbol->isEnumMember || symbol->owner != atom.type || symbol->role != Role::Plain);
  if (!symbol->variable || isMember || isFixedClass(*symbol))
    return fail(ErrorKind::AttributeError, "'{}' of {} cannot be replaced", name, describe(object.type));
  if (symbol->variable->owner->module->isLibrary()) start(*symbol->variable->owner->module);
  if (!module) return writeMember(object, *symbol, value), none();
  Variable& variable = *symbol->variable;
  if (!std::exchange(variable.isWrittenElsewhere, true))
    inference_.requeue(inference_.instantiate(*variable.owner, {}, nullptr));
  writeVariable(variable, value);
  return none();
}

Operand Checker::callMethod(const Operand& object, const std::string& name, Arguments arguments) {
  const Atom& atom = object.type.atoms().front();
  if (atom.tag == Tag::Class) {
    const Symbol* own = classMember(*atom.type, name);
    // `dict.get(self, key)` is how a subclass reaches the built-in method.
    if (own && own->role == Role::Method && own->owner->isBuiltin() && !arguments.positional.empty() &&
        arguments.positional.front().type.is(Tag::Instance)) {
      const Operand self = arguments.positional.front();
      arguments.positional.erase(arguments.positional.begin());
      return callMember(self, *own, std::move(arguments));
    }
    if (own && (own->role == Role::ClassMethod || own->role == Role::StaticMethod))
      return callMember(object, *own, std::move(arguments));
  }
  const Class& type = modules_.classOf(atom);
  const Symbol* member = atom.tag == Tag::Class || asModule(atom) || type.slotOf(name) || type.fieldNamed(name)
                             ? nullptr
                             : modules_.member(type, name);
  const Operand* first = arguments.positional.empty() ? nullptr : &arguments.positional.front();
  if (member && member->owner->isBuiltin() && first && arguments.isPositional()) {
    if (atom.tag == Tag::Tuple && name == "__getitem__" && first->constant.is(Tag::Int))
      return tupleItem(object, first->constant.asInt());
    if (atom.tag == Tag::Dict && first->constant.is(Tag::Str)) {
      if (const std::optional<Operand> outcome = callWithConstantKey(object, name, arguments.positional))
        return *outcome;
    }
  }
  if (member && first && isComparisonMethod(name) && declines(*member, *first))
    return constant(rt::Value::notImplemented());
  if (member) return callMember(object, *member, std::move(arguments));
  if (name == "__contains__" && !modules_.hasAttribute(atom, name) && arguments.positional.size() == 1)
    return callLibrary("_contains", {object, *first});
  return performCall({Verb::Call}, getAttribute(object, name), arguments);
}

}  // namespace taper::frontend
