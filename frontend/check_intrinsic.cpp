// The functions that only the checker can implement: `len`, `isinstance` and their like, and the library's
// `_ops.static.*`, which docs/stdlib.md lists.
#include "frontend/bindings.h"
#include "frontend/checker.h"
#include "runtime/str.h"

namespace taper::frontend {

using rt::ErrorKind;
using rt::Tag;

// Whether all that a container may hold is floats or, if nothing is ever stored in it, is declared so.
bool Checker::holdsFloats(Type container) {
  const auto isContainer = [](const Atom& atom) {
    return atom.tag == Tag::Tuple || atom.tag == Tag::List || atom.tag == Tag::Set || atom.tag == Tag::Generator;
  };
  if (!std::ranges::all_of(container.atoms(), isContainer)) return false;
  const Type items = types_.contents(container, 0, &instance_);
  const Atom* atom = container.single();
  const Declared* declared = items.isNever() && atom && atom->site ? types_.cellOf(*atom->site, 0).declared : nullptr;
  return declared ? declared->widensInts() : items.is(Tag::Float);
}

Operand Checker::callIntrinsic(std::string_view name, const Operands& operands) {
  if (const auto stop = blocked(operands)) return *stop;
  if (name.starts_with("static.")) return callStatic(name.substr(name.find('.') + 1), operands);
  const Operand& first = operands.front();
  if (name == "isinstance") return isInstance(first, operands[1]);
  if (name == "callable") return isInstance(first, callableClass());
  if (name == "len")
    return isPlainTuple(first, "__len__") ? integer(std::ssize(first.type.single()->items))
                                          : method("__len__", {first});
  if (name == "__init_subclass__") return none();
  if (name == "__setattr__") return performNamed(Verb::Store, operands);
  if (name == "__delattr__") return performNamed(Verb::Discard, operands);
  const auto isLayer = [](const Atom& atom) { return atom.tag == Tag::Instance && atom.type->isLayer; };
  if (!operands[1].constant.is(Tag::Str) && (first.type.isAny() || std::ranges::any_of(first.type.atoms(), isLayer)))
    return callLibrary(fmt::format("_computed_{}", name), operands);
  if (!operands[1].constant.is(Tag::Str)) {
    if (operands[1].span.file) span_ = span_.to(operands[1].span);
    const Operand error = fail(ErrorKind::NotImplementedError, "the name given to {}() must be a string literal", name);
    lastError().note("an object's attributes are fixed; a dict can hold values under names that vary");
    return error;
  }
  if (name == "setattr") return performNamed(Verb::Set, operands);
  if (name == "delattr") return performNamed(Verb::Delete, operands);
  if (name == "hasattr") return performNamed(Verb::HasAttribute, operands);
  // getattr's default arrives as a tuple of none or one.
  const Atom* fallback = operands[2].type.fixedTuple();
  if (!fallback || fallback->items.size() > 1)
    return fail(ErrorKind::TypeError, "getattr() takes an object, a name and at most one default");
  const auto get = [&](const Operand& object) { return performNamed(Verb::Get, {object, operands[1]}); };
  const auto getOrDefault = [&](const Operand& object) {
    return branch(
        performNamed(Verb::HasAttribute, {object, operands[1]}), [&] { return get(object); },
        [&] { return tupleItem(operands[2], 0); });
  };
  const Operand value = fallback->items.empty() ? get(first)
                        : first.type.isAny()    ? getOrDefault(first)
                                                : switchOn(first, getOrDefault);
  return value.as(types_.doubtNone(value.type));
}

// The second operand is the attribute's name, which need not be a constant.
Operand Checker::performNamed(Verb verb, Operands operands) {
  const Operand name = operands[1];
  operands.erase(operands.begin() + 1);
  if (name.constant.is(Tag::Str)) return perform({verb, std::string(rt::textOf(name.constant))}, std::move(operands));
  operands.insert(operands.begin(), {text(Operation::nameOf(verb)), name});
  return primitive("value.perform", std::move(operands));
}

Operand Checker::callStatic(std::string_view name, const Operands& operands) {
  if (name == "keep_alive") return types_.write(inference_.hasFinaliser, types_.any()), none();
  const Operand& first = operands.front();
  if (name == "type_of") return classOf(first);
  if (name == "is_variadic") return boolean(!first.type.fixedTuple());
  if (name == "holds_floats") return boolean(holdsFloats(first.type));
  if (name == "stays_empty")
    return boolean(first.type.is(Tag::Dict) && types_.contents(first.type, kKeys, &instance_).isNever());
  if (name == "doubt") return first.as(types_.doubtNone(first.type));
  if (name == "unsure") return first.as(types_.doubt(first.type));
  if (name == "forget") return first.as(types_.join(first.type, types_.any()));
  if (name == "underlying") return underlying(first);
  if (name == "get_named") return performNamed(Verb::Get, operands);
  if (name == "set_named") return performNamed(Verb::Set, operands);
  if (name == "delete_named") return performNamed(Verb::Delete, operands);
  if (name == "has_named") return performNamed(Verb::HasAttribute, operands);
  if (name == "write_named") {
    const Operand full = primitive("str.concat", {text("write."), operands[1]});
    return performNamed(Verb::Intrinsic, {first, full, operands[2]});
  }
  if (name == "has_instances_of") return perform({Verb::Relation, std::string(name)}, operands);
  if (name == "result") return generatorResult(first);
  if (name == "reject") {
    std::string message(rt::textOf(first.constant));
    for (const Operand& value : std::span(operands).subspan(1))
      message.replace(message.find("{}"), 2, describe(value.type));
    return failWith(ErrorKind::TypeError, message);
  }
  if (name == "raise_inside") {
    types_.escape(operands[1].type);
    const Type yielded = types_.contents(first.type, kYielded, &instance_);
    const Operand item = emit("generator.raise_inside", operands, types_.anySlot());
    return branch(
        isA(item, Tag::Unbound), [&] { return raise(callLibrary("_end_of", {first})), Operand{}; },
        [&] { return cast(item, yielded); });
  }
  // The rest depend on the class of their first operand. A constant string after it is part of their name.
  Operands rest = operands;
  const bool isQualified = rest.size() == 2 && rest[1].constant.is(Tag::Str) && name == "fields";
  const std::string full = isQualified ? fmt::format("{}.{}", name, rt::textOf(rest[1].constant)) : std::string(name);
  if (isQualified) rest.pop_back();
  return perform({Verb::Intrinsic, full}, std::move(rest));
}

Operand Checker::intrinsicOnKnown(const std::string& name, const Operand& subject, Arguments arguments) {
  const Atom& atom = subject.type.atoms().front();
  const Operands& others = arguments.positional;
  const Class& type = atom.tag == Tag::Class ? *atom.type : modules_.classOf(atom);
  const Definition* function = atom.function && atom.function->method ? atom.function->method : atom.function;
  if (name == "bind") return bindToHolder(subject, others.front());
  if (name.starts_with("write.")) return writeSlot(subject, name.substr(name.find('.') + 1), others.front());
  if (name == "start") return start(*asModule(atom)), none();
  if (name == "allocate") return allocate(subject);
  if (name == "derive") return derive(subject, others.front());
  if (name == "is_structural") return boolean(type.isStructural());
  if (name == "base")
    return !type.base           ? none()
           : type.base->isLocal ? definingClass(subject, *type.base)
                                : classValue(type.wrapped && !type.base->base ? *type.wrapped : *type.base);
  if (name == "qualified_name") return text(function->qualifiedName);
  if (name == "module_name") return text(function->module->name);
  if (name == "first_annotation") return firstAnnotation(function);
  if (name == "attributes") return attributesOf(subject);
  if (name == "field_table") return fieldTable(subject, type);
  if (name.starts_with("fields.")) return fieldsOf(subject, std::string_view(name).substr(name.find('.') + 1));
  if (name == "documentation") {
    const auto* definition = function && function->node ? function->node->as<lang::FunctionDef>() : nullptr;
    const bool isUsers = !(function ? function->module : type.module)->isLibrary();
    return !isUsers || (function && !definition)
               ? none()
               : constant(documentationOf(definition ? definition->body : type.node->body));
  }
  if (name != "new") throw std::logic_error(fmt::format("no intrinsic named {}", name));
  arguments.positional.insert(arguments.positional.begin(), subject);
  return makeInstance(std::move(arguments));
}

// Whether a value "conforms" to a class, or whether a class "has_instances_of" another.
Operand Checker::testRelation(const std::string& name, const Operand& subject, const Operand& wanted) {
  const Atom& atom = subject.type.atoms().front();
  if (!wanted.type.is(Tag::Class) || (name != "conforms" && atom.tag != Tag::Class))
    return fail(ErrorKind::TypeError, "expected a class, not {}",
                describe((wanted.type.is(Tag::Class) ? subject : wanted).type));
  return boolean(modules_.isInstance(name == "conforms" ? atom : types_.instanceOf(*atom.type).atoms().front(),
                                     *wanted.type.atoms().front().type));
}

// The classes that a function's first annotated parameter admits.
Operand Checker::firstAnnotation(const Definition* function) {
  Operands classes;
  for (const lang::Parameter* parameter : function ? function->parameters : lang::List<lang::Parameter>()) {
    if (!classes.empty()) break;
    for (const Declared::Member& member : annotations_.resolve(parameter->annotation).members)
      classes.push_back(classValue(*member.type));
  }
  return classes.empty()
             ? fail(ErrorKind::TypeError, "register() needs a class, or a function with an annotated parameter")
             : makeTuple(classes);
}

// A new dictionary of the attributes that are assigned.
Operand Checker::attributesOf(const Operand& object) {
  const Class& type = modules_.classOf(object.type.atoms().front());
  if (!modules_.hasAttribute(object.type.atoms().front(), "__dict__")) return missingAttribute(object, "__dict__");
  const Operand table = primitive("dict.new", {});
  if (const Class* shown = object.type.is(Tag::Class) ? object.type.atoms().front().type : nullptr) {
    for (const lang::Stmt* statement : shown->node->body) {
      forEachBinding(*statement, [&](const Binding& binding) {
        if (shown->members.contains(binding.name))
          primitive("dict.set", {table, text(binding.name), getAttribute(object, binding.name)});
      });
    }
    return table;
  }
  const bool isException = type.derivesFrom(modules_.classNamed("builtins", "BaseException"));
  for (std::size_t slot = isException ? rt::kNotesSlot : 0; slot < type.runtime->slots.size(); ++slot) {
    const Type held = types_.contents(object.type, slot, &instance_);
    if (!held.hasValues() || (slot == type.runtime->valueSlot && !type.isEnum)) continue;
    const Operand raw = rawSlot(object, slot);
    branch(
        isA(raw, Tag::Unbound), [&] { return none(); },
        [&] { return primitive("dict.set", {table, text(type.runtime->slots[slot]), cast(raw, held)}); });
  }
  return table;
}

// A dataclass's fields of one kind: a tuple of the "compared" ones, or a dictionary of the "shown", "given" or "all".
Operand Checker::fieldsOf(const Operand& object, std::string_view kind) {
  const Class& type = modules_.classOf(object.type.atoms().front());
  if (!modules_.member(type, "__dataclass_fields__") && !modules_.member(type, "_fields"))
    return fail(ErrorKind::TypeError, "expected an instance of a dataclass, not {}", describe(object.type));
  const Operand table = kind == "compared" ? none() : primitive("dict.new", {});
  Operands values;
  for (const Field& field : type.fields) {
    const bool isListed = kind == "compared" ? field.isCompared
                          : kind == "shown"  ? field.isShown
                                             : kind != "given" || field.isGiven;
    if (!isListed || !field.isStored) continue;
    values.push_back(perform({Verb::Get, field.name}, {object}));
    if (kind != "compared") primitive("dict.set", {table, text(field.name), values.back()});
  }
  return kind == "compared" ? makeTuple(values) : table;
}

// What `dataclasses.fields` gives.
Operand Checker::fieldTable(const Operand& holder, const Class& type) {
  Module& library = modules_.library("dataclasses");
  if (!modules_.member(type, "__dataclass_fields__"))
    return fail(ErrorKind::TypeError, "expected a dataclass, not {}", describe(holder.type));
  const Operand missing = readSymbol(*modules_.attribute(library, "MISSING"));
  Operands fields;
  for (const Field& field : type.fields) {
    if (!field.isStored) continue;
    const Operand fallback = field.fallback ? fieldFallback(field, holder) : missing;
    const Class* named = modules_.asClass(modules_.symbolOf(*field.owner->module, *field.node->annotation));
    const Operands values{text(field.name),
                          named ? classValue(*named) : text(field.node->annotation->span.text()),
                          field.hasFactory ? missing : fallback,
                          field.hasFactory ? fallback : missing,
                          boolean(field.isGiven),
                          boolean(field.isShown),
                          boolean(field.isCompared),
                          field.metadata ? readMember(holder, field.owner->members[field.name + ".metadata"]) : none(),
                          boolean(field.isKeywordOnly)};
    fields.push_back(construct(classValue(modules_.classNamed("dataclasses", "Field")), {values}));
  }
  return makeTuple(fields);
}

}  // namespace taper::frontend
