#include "frontend/modules.h"

#include <algorithm>

#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

constexpr int kLongestChainOfDefinitions = 10000;

// Whether `from module import *` brings the name. A module of the library does not pass on what it only imports.
bool isExported(const Module& module, std::string_view name) {
  if (const auto own = module.symbols.find(name);
      module.isLibrary() && !module.isPackage && own != module.symbols.end() && own->second.isImported)
    return false;
  const auto all = module.symbols.find("__all__");
  const auto* assignment =
      all != module.symbols.end() && all->second.binding ? all->second.binding->as<lang::Assign>() : nullptr;
  const auto listed = stringsIn(assignment ? assignment->value : nullptr);
  return listed ? std::ranges::count(*listed, name) != 0 : !name.starts_with('_');
}

}  // namespace

Symbol* Modules::settled(Symbols& symbols, std::string_view name) {
  const auto found = symbols.find(name);
  if (found == symbols.end()) return nullptr;
  Symbol& symbol = found->second;
  // A chain of the user's that is too long is cut, like a cycle. The library's are short, and must be found.
  if (symbol.settle && settling_ >= kLongestChainOfDefinitions && symbol.binding &&
      !symbol.binding->span.file->isStandard())
    return nullptr;
  if (const auto settle = std::exchange(symbol.settle, nullptr)) {
    ++settling_;
    settle(symbol);
    --settling_;
  }
  // One that is neither is being settled further up the stack: its definition refers to itself.
  return symbol.variable || symbol.constant.isBound() || symbol.isBroken ? &symbol : nullptr;
}

Symbol* Modules::attribute(Module& module, std::string_view name) {
  std::set<const Module*> searched;
  return search(module, name, searched);
}

// Star imports may reach one module by many routes.
Symbol* Modules::search(Module& module, std::string_view name, std::set<const Module*>& searched) {
  if (Symbol* own = settled(module.symbols, name)) return own;
  Symbol* found = nullptr;
  if (!module.starImports.empty() && searched.insert(&module).second && searches_.emplace(&module, name).second) {
    for (auto import = module.starImports.rbegin(); import != module.starImports.rend() && !found; ++import) {
      Module* source = find(module, (*import)->module->id, name);
      if (source && isExported(*source, name)) found = search(*source, name, searched);
    }
    searches_.erase({&module, name});
  }
  if (found && module.isLibrary() && found->constant.isBound())
    return &(module.symbols[std::string(name)] = {.constant = found->constant, .binding = found->binding});
  if (found || !module.isPackage) return found;
  const Module* inner = loadFor(module, fmt::format("{}.{}", module.name, name));
  return inner ? &(module.symbols[std::string(name)] = {.constant = inner->topLevel->value}) : nullptr;
}

Symbol* Modules::global(Module& module, std::string_view name) {
  if (Symbol* own = attribute(module, name)) return own;
  return builtin(module, name);
}

Symbol* Modules::builtin(const Module& user, std::string_view name) {
  Module& builtins = library("builtins");
  if (user.isLibrary()) return attribute(builtins, name);
  const auto isNamed = [&](const rt::Value& internal) { return rt::textOf(internal) == name; };
  const bool isHidden =
      name.starts_with('_') ||
      std::ranges::any_of(attribute(builtins, "_INTERNAL_NAMES")->constant.as<rt::Tuple>().items(), isNamed);
  return isHidden ? nullptr : attribute(builtins, name);
}

bool Modules::refersTo(Module& module, const lang::Expr& expression, std::string_view package, std::string_view name) {
  const Symbol* symbol = symbolOf(module, expression);
  if (const Class* type = asClass(symbol)) return type->is(package, name);
  const Definition* function = asDefinition(symbol);
  return function && function->name == name && function->module->isLibrary() &&
         function->module->name.starts_with(package);
}

Symbol* Modules::symbolOf(Module& module, const lang::Expr& dottedName) {
  if (const auto* name = dottedName.as<lang::Name>()) {
    const auto local = module.locals.find(name);
    return local == module.locals.end() ? global(module, name->id) : local->second->imported;
  }
  const auto* access = dottedName.as<lang::Attribute>();
  const Symbol* outer = access ? symbolOf(module, *access->object) : nullptr;
  if (const Class* type = asClass(outer)) return member(*type, access->name);
  const Definition* definition = asDefinition(outer);
  return definition && definition->kind == Definition::Kind::Module ? attribute(*definition->module, access->name)
                                                                    : nullptr;
}

std::vector<std::string> Modules::namesIn(const Module& module) {
  std::vector<const Module*> sources{&module};
  for (std::size_t next = 0; next < sources.size(); ++next) {
    for (const lang::Import* import : sources[next]->starImports) {
      const Module* source = find(*sources[next], import->module->id);
      if (source && std::ranges::count(sources, source) == 0) sources.push_back(source);
    }
  }
  std::vector<std::string> names;
  for (const Module* source : sources) {
    for (const auto& [name, symbol] : source->symbols) {
      if (!source->isLibrary() || (!name.starts_with('_') && (source == &module || isExported(*source, name))))
        names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> Modules::builtinNames(const Module& user) {
  std::vector<std::string> names = namesIn(library("builtins"));
  std::erase_if(names, [&](const std::string& name) { return !builtin(user, name); });
  return names;
}

const Class* Modules::asClass(const Symbol* symbol) {
  return symbol && symbol->constant.is(rt::Tag::Class) ? &classWithId(symbol->constant.as<rt::Class>().id) : nullptr;
}

Definition* Modules::asDefinition(const Symbol* symbol) {
  return symbol && symbol->constant.is(rt::Tag::Function) ? &definitions_[symbol->constant.as<rt::Function>().id]
                                                          : nullptr;
}

const Class& Modules::classNamed(std::string_view module, std::string_view name) {
  const Class* type = asClass(attribute(library(module), name));
  if (!type) throw std::logic_error(fmt::format("the standard library has no class '{}.{}'", module, name));
  return *type;
}

const Class& Modules::classOf(rt::Tag tag) { return classWithId(rt::builtinClass(tag).id); }

const Class& Modules::classWithId(std::uint32_t id) {
  if (const auto known = classesById_.find(id); known != classesById_.end()) return *known->second;
  const auto tag = static_cast<rt::Tag>(id);
  const bool internal = tag == rt::Tag::Cell || tag == rt::Tag::Native || tag == rt::Tag::Instance;
  const rt::Class& builtin = internal ? rt::objectClass() : rt::builtinClass(tag);
  return classNamed(builtin.module, builtin.name);
}

Definition& Modules::addDefinition(Definition definition) {
  definition.id = definitions_.size();
  definition.qualifiedName = definition.name;
  definition.value = rt::Function::make(definition.id, rt::Str::make(definition.name), {});
  return definitions_.emplace_back(std::move(definition));
}

Definition& Modules::define(Module& module, const lang::Node& node) {
  Definition*& known = module.definitions[&node];
  if (known) return *known;
  Definition definition{
      .kind = Definition::Kind::GeneratorExpression, .name = "<genexpr>", .module = &module, .node = &node};
  if (const auto* function = node.as<lang::FunctionDef>()) {
    definition.kind = Definition::Kind::Function;
    definition.name = function->name->id;
    definition.parameters = function->parameters;
    definition.returns = function->returns;
  } else if (const auto* lambda = node.as<lang::Lambda>()) {
    definition.kind = Definition::Kind::Lambda;
    definition.name = "<lambda>";
    definition.parameters = lambda->parameters;
  } else {
    auto* iterable = module.tree.make<lang::Parameter>(node.span);
    iterable->name = ".iterable";
    definition.parameters = {iterable};
  }
  return *(known = &addDefinition(std::move(definition)));
}

Definition& Modules::boundMethod(Definition& method) {
  Definition*& bound = boundMethods_[&method];
  if (!bound)
    bound = &addDefinition(
        {.kind = Definition::Kind::BoundMethod, .name = method.name, .module = method.module, .method = &method});
  return *bound;
}

Variable& Modules::addVariable(Definition& owner, std::string name) {
  Variable& variable = variables_.emplace_back(Variable{std::move(name), &owner, owner.variables.size()});
  owner.variables.push_back(&variable);
  return variable;
}

Variable& Modules::addGlobal(Module& module, std::string name) {
  Variable& variable = addVariable(*module.topLevel, std::move(name));
  variable.slot = target_.addGlobal();
  return variable;
}

}  // namespace taper::frontend
