// Builds a module's symbols from its top level.
#include "frontend/bindings.h"
#include "frontend/modules.h"
#include "runtime/str.h"

namespace taper::frontend {

namespace {

// `import a` and `import a.b` bind the same thing.
bool bindsPackage(const Binding& binding) {
  const auto* import = binding.statement->as<lang::Import>();
  return import && !import->module && binding.node->cast<lang::Alias>().renamed.empty();
}

void noteForAnnotations(Module& module, const lang::Node& statement) {
  const auto note = [&](const lang::List<lang::Parameter>& typeParameters, const lang::Body& body) {
    for (const lang::Parameter* parameter : typeParameters) module.typeParameters.insert(parameter->name);
    for (const lang::Stmt* inner : body) {
      forEachBinding(*inner, [&](const Binding& binding) {
        (binding.statement->as<lang::ClassDef>() ? module.innerClasses : module.innerNames).insert(binding.name);
      });
    }
  };
  if (const auto* function = statement.as<lang::FunctionDef>()) note(function->typeParameters, function->body);
  if (const auto* type = statement.as<lang::ClassDef>()) note(type->typeParameters, type->body);
  if (const auto* alias = statement.as<lang::TypeAlias>()) note(alias->typeParameters, {});
  if (const auto* assignment = statement.as<lang::Assign>();
      assignment && assignment->value && assignment->value->span.text() == "None")
    module.impliedOptionals.insert(assignment->annotation);
}

bool isInside(std::span<const lang::Node* const> ordered, const lang::Node& inner) {
  const auto next =
      std::ranges::upper_bound(ordered, inner.span.begin, {}, [](const lang::Node* node) { return node->span.begin; });
  return next != ordered.begin() && inner.span.end <= next[-1]->span.end;
}

}  // namespace

// In an interactive module a name may be declared again. It keeps its variable, which earlier code may still read.
void Modules::declare(Module& module) {
  std::map<std::string, std::vector<Binding>> bindings;
  std::set<std::string> declaredGlobal;
  std::set<const lang::Node*> uncertain;  // Statements that may run any number of times.
  const bool hasInnerScopes = !module.isLibrary() || module.file->text().find("    global ") != std::string_view::npos;
  for (const lang::Stmt* statement : module.tree.body) {
    std::vector<const lang::Node*> loops;  // The outermost ones, in order.
    if (hasInnerScopes) {
      forEachStatement(*statement, [&](const lang::Node& inner) {
        noteForAnnotations(module, inner);
        if ((inner.as<lang::For>() || inner.as<lang::While>()) && !isInside(loops, inner)) loops.push_back(&inner);
        if (const auto* declaration = inner.as<lang::Declare>(); declaration && declaration->isGlobal) {
          for (const lang::Name* name : declaration->names) declaredGlobal.insert(name->id), bindings[name->id];
        }
      });
    }
    forEachBinding(*statement, [&](const Binding& binding) {
      bindings[binding.name].push_back(binding);
      if (isInside(loops, *binding.node) || (module.isInteractive && binding.statement != statement))
        uncertain.insert(binding.statement);
    });
    if (const auto* import = statement->as<lang::Import>(); import && import->names.front()->name == "*")
      module.starImports.push_back(import);
  }
  for (const std::string& name : module.savedVariables) declaredGlobal.insert(name), bindings[name];
  for (const auto& [name, why] : module.absences) module.symbols[name] = {.isBroken = true, .absence = &why};
  module.symbols["__name__"].constant = rt::Str::make(module.name);
  module.symbols["__file__"].constant = rt::decodeLeniently(module.file->path());
  const std::size_t dot = module.isPackage ? module.name.size() : module.name.rfind('.');
  module.symbols["__package__"].constant =
      module.name == "__main__" ? rt::Value::none()
                                : rt::Value(rt::Str::make(module.name.substr(0, dot == std::string::npos ? 0 : dot)));
  module.symbols["__doc__"].constant = documentationOf(module.tree.body);
  for (const auto& [name, places] : bindings) {
    Symbol& symbol = module.symbols[name];
    symbol = {.variable = symbol.variable ? symbol.variable : &addGlobal(module, name)};
    Variable& variable = *symbol.variable;
    variable.isWrittenElsewhere = variable.isWrittenElsewhere || declaredGlobal.contains(name);
    variable.annotation = nullptr;
    symbol.isImported = !places.empty() && places.front().statement->as<lang::Import>();
    for (const Binding& binding : places) {
      if (const auto* assignment = binding.statement->as<lang::Assign>(); assignment && assignment->annotation) {
        variable.annotation = assignment->annotation;
      }
    }
    if (!variable.isWrittenElsewhere && !uncertain.contains(places.front().statement) &&
        (places.size() == 1 || std::ranges::all_of(places, bindsPackage))) {
      declareOnce(module, name, *places.front().statement, *places.front().node);
    }
  }
  for (const std::string& name : module.savedVariables) module.symbols[name].variable->isSaved = true;
  if (module.isLibrary()) declareInPlaceForms(module);
}

// `_in_place_ = ("add",)` gives a module of the library the function `add_`.
void Modules::declareInPlaceForms(Module& module) {
  const auto listed = module.symbols.find("_in_place_");
  if (listed == module.symbols.end()) return;
  for (const std::string& name :
       stringsIn(listed->second.binding->cast<lang::Assign>().value).value_or(std::vector<std::string>())) {
    module.symbols[name + "_"].settle = [this, &module, name](Symbol& self) {
      self.constant = addDefinition({.kind = Definition::Kind::Function,
                                     .name = name + "_",
                                     .module = &module,
                                     .inPlaceOf = asDefinition(attribute(module, name)),
                                     .isStatic = true})
                          .value;
    };
  }
}

void Modules::declareOnce(Module& module, const std::string& name, const lang::Node& statement,
                          const lang::Node& binding) {
  Symbol& symbol = module.symbols[name];
  symbol.binding = &statement;
  const auto* function = statement.as<lang::FunctionDef>();
  if (function && (function->decorators.empty() || module.isLibrary())) {
    symbol.variable = nullptr;
    symbol.settle = [this, &module, function](Symbol& self) {
      self.constant = defineStatic(module, *function, nullptr).value;
    };
  } else if (const auto* type = statement.as<lang::ClassDef>()) {
    symbol.settle = [this, &module, type](Symbol& self) { settleClass(module, self, *type); };
  } else if (const auto* import = statement.as<lang::Import>()) {
    symbol.settle = [this, &module, import, &binding](Symbol& self) {
      settleImport(module, self, *import, binding.cast<lang::Alias>());
    };
  } else if (const auto* assignment = statement.as<lang::Assign>();
             assignment && assignment->value && module.isLibrary()) {
    symbol.settle = [this, &module, assignment](Symbol& self) {
      if (const auto value = constantOf(module, *assignment->value)) self = {.constant = *value, .binding = assignment};
    };
  }
}

// A class is a constant if its bases are, and no decorator can replace it.
void Modules::settleClass(Module& module, Symbol& symbol, const lang::ClassDef& node) {
  Variable* const own = std::exchange(symbol.variable, nullptr);
  std::vector<const Class*> bases;
  for (const lang::Argument* argument : node.bases) {
    const auto* generic = argument->value->as<lang::Subscript>();
    if (argument->keyword.empty())
      bases.push_back(asClass(symbolOf(module, generic ? *generic->object : *argument->value)));
  }
  const auto isKnown = [&](const lang::Expr* decorator) {
    return isMarker(module, *decorator) || refersTo(module, *decorator, "enum", "unique");
  };
  if (std::ranges::count(bases, nullptr) == 0 && std::ranges::all_of(node.decorators, isKnown)) {
    symbol.constant = rt::Value::ofObject(*declareClass(module, node, std::move(bases)).runtime);
  } else {
    symbol.variable = own;
  }
}

// Importing a variable copies its value when the import runs, so the symbol stays a variable of its own.
void Modules::settleImport(Module& module, Symbol& symbol, const lang::Import& import, const lang::Alias& alias) {
  Variable* const own = std::exchange(symbol.variable, nullptr);
  const std::string& whole = import.module ? import.module->id : alias.name;
  Module* source = find(module, import.module || !alias.renamed.empty() ? whole : whole.substr(0, whole.find('.')));
  const Symbol* target = source && import.module ? attribute(*source, alias.name) : nullptr;
  if (!source || (import.module && !target)) {
    symbol.isBroken = true;
  } else if (!target || target->constant.isBound()) {
    symbol.constant = target ? target->constant : source->topLevel->value;
  } else {
    symbol.variable = module.isLibrary() ? target->variable : own;
    if (module.isLibrary()) symbol.binding = target->binding;  // So that an alias still names its type.
  }
}

// The library's only decorators on a function are `_ops.intrinsic` and `_ops.transparent`.
Definition& Modules::defineStatic(Module& module, const lang::FunctionDef& function, const Class* owner) {
  Definition& definition = define(module, function);
  definition.isStatic = true;
  for (const lang::Expr* decorator : module.isLibrary() ? function.decorators : lang::List<lang::Expr>()) {
    if (decorator->span.text() == "_ops.intrinsic") definition.isIntrinsic = true;
    if (decorator->span.text() == "_ops.transparent") definition.isTransparent = true;
  }
  definition.owner = owner;
  if (owner) definition.qualifiedName = owner->name + "." + definition.name;
  for (const lang::Parameter* parameter : function.parameters) {
    if (module.isLibrary() || !parameter->fallback || constantOf(module, *parameter->fallback)) continue;
    definition.globalDefaults[parameter] = &addGlobal(module, fmt::format("{}.{}", definition.name, parameter->name));
  }
  return definition;
}

}  // namespace taper::frontend
