// Making instances, and the initialisers of dataclasses and named tuples.
#include <fmt/format.h>

#include "frontend/checker.h"

namespace taper::frontend {

using rt::ErrorKind;
using rt::Tag;

Operand Checker::classValue(const Class& type) { return constant(rt::Value::ofObject(*type.runtime)); }

Operand Checker::classOf(const Operand& value) {
  Type type = value.type.isAny() ? types_.any() : Type();
  for (const Atom& atom : value.type.atoms())
    type = types_.join(type, types_.of({.tag = Tag::Class, .type = &modules_.classOf(atom)}));
  const Atom* known = type.single();
  return known && !known->type->isLocal ? classValue(*known->type) : emit("value.type_of", {value}, type);
}

// A class of the library may make its values with a static `_create_`, as the built-in ones do.
Operand Checker::construct(const Operand& made, Arguments arguments) {
  const Class& type = *made.type.atoms().front().type;
  if (type.fault) return erroneous();
  if (type.isEnum) return callMethod(made, "__call__", std::move(arguments));
  if (type.isTypedDict) return construct(classValue(modules_.classOf(Tag::Dict)), std::move(arguments));
  if (type.module->isLibrary() && type.members.contains("_create_"))
    return callMember(made, *modules_.member(type, "_create_"), std::move(arguments));
  if (type.isBuiltin() && type.tag != Tag::Instance)
    return fail(ErrorKind::TypeError, "cannot create '{}' instances", type.name);

  const Symbol& maker = *modules_.member(type, "__new__");
  const Symbol& initialiser = *modules_.member(type, "__init__");
  Arguments withClass = arguments;
  withClass.positional.insert(withClass.positional.begin(), made);
  const Operand object = callMember(made, maker, std::move(withClass));
  const bool makerTookArguments = !maker.owner->isBuiltin() || type.tag == Tag::Tuple || type.wrapped;
  if (!object.type.hasValues() || (makerTookArguments && initialiser.owner->runtime == &rt::objectClass()))
    return object;
  const auto initialise = [&](const Operand& each) {
    if (!modules_.classOf(each.type.atoms().front()).derivesFrom(type)) return none();
    return callMethod(each, "__init__", arguments);
  };
  const Operand outcome =
      object.type.isAny() ? performCall({Verb::Method, "__init__"}, object, arguments) : switchOn(object, initialise);
  if (!outcome.type.isAny() && outcome.type.hasValues() && !outcome.type.mayBe(Tag::None))
    return fail(ErrorKind::TypeError, "{}.__init__() must return None, not {}", type.name, describe(outcome.type));
  return outcome.type.hasValues() ? object : outcome;
}

// `object.__new__`, which also stands for that of each built-in class.
Operand Checker::makeInstance(Arguments arguments) {
  if (arguments.positional.empty()) return fail(ErrorKind::TypeError, "__new__() needs a class");
  const Operand made = arguments.positional.front();
  if (!made.type.single())
    return performCall({Verb::Intrinsic, "new"}, made,
                       {{arguments.positional.begin() + 1, arguments.positional.end()}, arguments.rest});
  if (!made.type.is(Tag::Class))
    return fail(ErrorKind::TypeError, "__new__() needs a class, not {}", describe(made.type));
  arguments.positional.erase(arguments.positional.begin());
  const Class& type = *made.type.single()->type;
  if (const std::vector<std::string> missing = modules_.abstractMembers(type); !missing.empty()) {
    const std::string message = fmt::format("abstract class '{}' cannot be instantiated: it does not implement '{}'",
                                            type.name, fmt::join(missing, "', '"));
    return handlerFlows_.empty() ? failWith(ErrorKind::TypeError, message) : raiseError(ErrorKind::TypeError, message);
  }
  if (type.tag == Tag::Tuple)
    return derive(made, construct(classValue(modules_.classOf(Tag::Tuple)), std::move(arguments)));
  if (type.tag != Tag::Instance) return construct(made, std::move(arguments));
  if (type.wrapped) {
    const bool isFilledLater = type.wrapped->tag >= Tag::List;
    return derive(made, construct(classValue(*type.wrapped), isFilledLater ? Arguments() : std::move(arguments)));
  }
  const Operand object = allocate(made);
  if (type.derivesFrom(modules_.classNamed("builtins", "BaseException"))) {
    const Operand given = makeTuple(arguments.positional);
    writeSlot(object, "args", arguments.rest ? primitive("tuple.concat", {given, *arguments.rest}) : given);
    for (const char* name : {"__cause__", "__context__", "__traceback__"}) writeSlot(object, name, none());
    writeSlot(object, "__suppress_context__", boolean(false));
  }
  return object;
}

// Native code calls the special methods, so they must be allowed for now.
void Checker::anticipateSpecialMethods(const Class& type, Type made) {
  for (unsigned index = 0; index < rt::kSpecialMethodCount; ++index) {
    const auto method = static_cast<rt::SpecialMethod>(index);
    const Symbol* member = type.runtime->defines(method) ? modules_.member(type, rt::methodName(method)) : nullptr;
    if (!member) continue;
    Definition* called = modules_.asDefinition(member);
    if (called && method != rt::SpecialMethod::DeepCopy && !called->module->name.starts_with("collections.abc")) {
      inference_.anticipate(*called, made);
    } else {
      types_.escape(made);
    }
  }
}

// All the members of an enum share one site, and so one type.
Operand Checker::allocate(const Operand& made) {
  const Class& type = *made.type.atoms().front().type;
  Site* site = type.isEnum ? types_.site(&type, nullptr, Tag::Instance)
                           : types_.site(node_, instance_.context, Tag::Instance, &type);
  const Type instance = types_.of({.tag = Tag::Instance, .type = &type, .site = site});
  anticipateSpecialMethods(type, instance);
  if (!type.isLayer) return emit("instance.new", {made}, instance);
  // Layers are found and changed through their parents, so their attributes are Any. One that is made is there to be
  // called, which makes its `forward` reachable.
  types_.escape(instance);
  Definition* forward = modules_.asDefinition(modules_.member(type, "forward"));
  if (forward && !forward->module->isLibrary())
    instance_.calls.push_back({&inference_.instantiateAsDeclared(*forward, types_.instanceOf(type)), span_, false});
  return emit("instance.new", {made}, types_.instanceOf(type));
}

// An instance of a subclass of a built-in class, from a value of that class.
Operand Checker::derive(const Operand& made, const Operand& value) {
  if (const auto stop = blocked(Operands{made, value})) return *stop;
  const Class& type = *made.type.atoms().front().type;
  if (type.tag != Tag::Tuple) {
    const Operand object = allocate(made);
    writeSlot(object, "_value_", value);
    return object;
  }
  const Operand items = value.type.is(Tag::Tuple) ? value : cast(value, types_.of(Tag::Tuple));
  if (const Atom* known = items.type.fixedTuple(); known && !known->type && type.isBuiltin()) return items;
  Type derived;
  for (Atom atom : items.type.atoms()) {
    atom.type = type.isBuiltin() ? nullptr : &type;
    derived = types_.join(derived, types_.of(atom));
  }
  if (!type.isBuiltin()) anticipateSpecialMethods(type, derived);
  return type.isBuiltin() ? emit("tuple.plain", {items}, derived) : emit("tuple.derive", {items, made}, derived);
}

Operand Checker::underlying(const Operand& value) {
  if (value.type.isAny()) return emit("value.underlying", {value}, types_.any());
  return switchOn(value, [&](const Operand& each) {
    const Class& type = modules_.classOf(each.type.atoms().front());
    if (!type.wrapped) return each;
    const std::size_t slot = type.runtime->valueSlot.value_or(0);
    const Type held = types_.contents(each.type, slot, &instance_);
    return cast(rawSlot(each, slot), held.isAny() ? types_.of(type.wrapped->tag) : held);
  });
}

Operand Checker::fieldDefault(const Field& field, const Operand& holder) {
  const Operand value = fieldFallback(field, holder);
  return field.hasFactory ? perform({Verb::Call}, {value}) : value;
}

Operand Checker::fieldFallback(const Field& field, const Operand& holder) {
  if (const auto kept = field.owner->members.find(field.name + ".default"); kept != field.owner->members.end())
    return readMember(holder, kept->second);
  return constant(modules_.constantOf(*field.owner->module, *field.fallback).value_or(rt::Value::none()));
}

void Checker::checkInitialiser() {
  const Class& type = *definition_->owner;
  const Operand self = readVariable(*definition_->variables.front());
  std::map<std::string_view, Variable*> parameters;
  for (Variable* variable : std::span(definition_->variables).subspan(1)) parameters[variable->name] = variable;
  Operands passedOn;
  for (const Field& field : type.fields) {
    if (!field.isGiven && !field.fallback) continue;
    const At at(*this, *field.node);
    const Operand value = field.isGiven ? readVariable(*parameters.at(field.name)) : fieldDefault(field, self);
    if (type.tag == Tag::Tuple || !field.isStored) {
      passedOn.push_back(value);
    } else {
      perform({type.isFrozen ? Verb::Store : Verb::Set, field.name}, {self, value});
    }
  }
  if (type.tag == Tag::Tuple) return finishFunction(perform({Verb::Intrinsic, "derive"}, {self, makeTuple(passedOn)}));
  passedOn.insert(passedOn.begin(), self);
  if (modules_.member(type, "__post_init__")) method("__post_init__", passedOn);
  finishFunction(none());
}

}  // namespace taper::frontend
