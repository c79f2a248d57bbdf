// What the values of a class have: members by inheritance, attributes, and the classes that they are instances of.
#include "frontend/modules.h"

namespace taper::frontend {

using rt::Tag;

bool Class::is(std::string_view package, std::string_view className) const {
  return name == className && module->isLibrary() && module->name.starts_with(package);
}

std::optional<std::size_t> Class::slotOf(std::string_view attribute) const {
  const auto found = slotIndices.find(attribute);
  return found == slotIndices.end() ? std::nullopt : std::optional(found->second);
}

const Field* Class::fieldNamed(std::string_view attribute) const {
  const auto found = fieldIndices.find(attribute);
  return found == fieldIndices.end() ? nullptr : &fields[found->second];
}

bool Class::hasEnumMember(std::string_view member) const {
  const auto found = isEnum ? members.find(member) : members.end();
  return found != members.end() && found->second.isEnumMember;
}

Module* asModule(const Atom& atom) {
  return atom.function && atom.function->kind == Definition::Kind::Module ? atom.function->module : nullptr;
}

Symbol* Modules::ownMember(const Class& type, std::string_view name) {
  if (Symbol* own = settled(type.members, name)) return own;
  for (const std::string& source :
       name.starts_with('_') ? std::span<const std::string>() : std::span(type.methodModules)) {
    Module* module = find(*type.module, source, name);
    const Definition* function = module ? asDefinition(settled(module->symbols, name)) : nullptr;
    if (!function || function->module != module) continue;
    return &(
        type.members[std::string(name)] = {.constant = function->value, .role = Symbol::Role::Method, .owner = &type});
  }
  return nullptr;
}

Symbol* Modules::member(const Class& type, std::string_view name) {
  Symbol* own = ownMember(type, name);
  return own ? own : inheritedMember(type, name);
}

// A wrapped built-in class comes after the other bases, and before `object`.
Symbol* Modules::inheritedMember(const Class& type, std::string_view name) {
  for (const Class* base = type.base; base; base = base->base) {
    if (!base->base && type.wrapped) return member(*type.wrapped, name);
    if (Symbol* found = ownMember(*base, name)) return found;
  }
  return nullptr;
}

bool Modules::hasAttribute(const Atom& atom, std::string_view name) {
  if (Module* module = asModule(atom)) return attribute(*module, name) != nullptr;
  if (atom.tag == Tag::Class) {
    // A class's special methods are its instances'. An enum's own are named `_class__len__` and so on.
    const Symbol* own = member(*atom.type, name);
    if (own && (!name.starts_with("__") || own->role != Symbol::Role::Method || name == "__init__")) return true;
    if (atom.type->isEnum && member(*atom.type, fmt::format("_class{}", name))) return true;
  }
  const Class& type = classOf(atom);
  if (name == "__hash__")
    return asDefinition(member(type, name)) != asDefinition(attribute(library("builtins"), "_unhashable"));
  if (name == "__dict__" && type.module->isLibrary()) return !member(type, name)->owner->isBuiltin();
  return type.slotOf(name) || type.fieldNamed(name) || member(type, name);
}

bool Modules::mayHaveAttribute(const Atom& atom, std::string_view name) {
  return hasAttribute(atom, name) || (!name.starts_with("__") && member(classOf(atom), "__getattr__"));
}

bool Modules::isInstance(const Atom& atom, const Class& type) {
  const Class& actual = classOf(atom);
  if (actual.derivesFrom(type)) return true;
  if (!type.isStructural()) return false;
  const auto isIncluded = [&](const Class* each) {
    return each && each->module->isLibrary() && std::ranges::count(type.included, each->name) != 0;
  };
  for (const Class* each = &actual; each && !asModule(atom); each = each->base) {
    if (isIncluded(each) || isIncluded(each->wrapped)) return true;
  }
  return (type.isProtocol || !type.required.empty()) &&
         std::ranges::all_of(type.required, [&](const std::string& name) { return hasAttribute(atom, name); });
}

std::vector<std::string> Modules::attributeNames(const Atom& atom) {
  if (const Module* module = asModule(atom)) return namesIn(*module);
  const Class& type = atom.type ? *atom.type : classOf(atom);
  std::vector<std::string> names = atom.tag == Tag::Class ? std::vector<std::string>() : type.runtime->slots;
  for (const Field& field : type.fields) names.push_back(field.name);
  for (const Class* start : {&type, type.wrapped}) {
    for (const Class* each = start; each; each = each->base) {
      for (const auto& entry : each->members) names.push_back(entry.first);
      for (const std::string& source : each->methodModules) {
        if (const Module* module = find(*each->module, source))
          std::ranges::copy(namesIn(*module), std::back_inserter(names));
      }
    }
  }
  std::erase_if(names, [&](const std::string& name) {
    return name.find('.') != std::string::npos ||
           (name.starts_with('_') && !name.starts_with("__") && type.module->isLibrary());
  });
  return names;
}

std::vector<std::string> Modules::abstractMembers(const Class& type) {
  std::vector<std::string> names;
  for (const Class* each = &type; each && type.isAbstractBase; each = each->base) {
    for (const auto& [name, symbol] : each->members) {
      if (symbol.isAbstract && member(type, name) == &symbol && name.find('.') == std::string::npos)
        names.push_back(name);
    }
  }
  return names;
}

}  // namespace taper::frontend
