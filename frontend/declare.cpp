// Builds a module's symbols from its top level.
#include "frontend/bindings.h"
#include "frontend/modules.h"
#include "runtime/str.h"

namespace taper::frontend {

void Modules::declare(Module& module) {
  std::map<std::string, std::vector<Binding>> bindings;
  std::set<std::string> declaredGlobal;
  for (const lang::Stmt* statement : module.tree.body) {
    forEachBinding(*statement, [&](const Binding& binding) { bindings[binding.name].push_back(binding); });
    if (const auto* import = statement->as<lang::Import>(); import && import->names.front()->name == "*")
      module.starImports.push_back(import);
    if (module.isLibrary()) continue;
    forEachStatement(*statement, [&](const lang::Node& inner) {
      if (const auto* declaration = inner.as<lang::Declare>(); declaration && declaration->isGlobal) {
        for (const lang::Name* name : declaration->names) declaredGlobal.insert(name->id), bindings[name->id];
      }
    });
  }
  module.symbols["__name__"].constant = rt::Str::make(module.name);
  module.symbols["__file__"].constant = rt::decodeLeniently(module.file->path());
  for (const auto& [name, places] : bindings) {
    // `import a` and `import a.b` bind the same thing.
    const auto bindsPackage = [](const Binding& binding) {
      const auto* import = binding.statement->as<lang::Import>();
      return import && !import->module && binding.node->cast<lang::Alias>().renamed.empty();
    };
    Symbol& symbol = module.symbols[name] = {.variable = &addGlobal(module, name)};
    symbol.variable->isWrittenElsewhere = declaredGlobal.contains(name);
    for (const Binding& binding : places) {
      if (const auto* assignment = binding.statement->as<lang::Assign>(); assignment && assignment->annotation) {
        symbol.variable->annotation = assignment->annotation;
      }
    }
    if (!declaredGlobal.contains(name) && (places.size() == 1 || std::ranges::all_of(places, bindsPackage))) {
      declareOnce(module, name, *places.front().statement, *places.front().node);
    }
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
    symbol.variable = nullptr;
    symbol.settle = [this, &module, type](Symbol& self) {
      self.constant = rt::Value::ofObject(*declareClass(module, *type).runtime);
    };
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
  }
}

// The library's only decorator on a function is `_ops.intrinsic`.
Definition& Modules::defineStatic(Module& module, const lang::FunctionDef& function, const Class* owner) {
  Definition& definition = define(module, function);
  definition.isStatic = true;
  definition.isIntrinsic = !owner && !function.decorators.empty();
  definition.owner = owner;
  for (const lang::Parameter* parameter : function.parameters) {
    if (module.isLibrary() || !parameter->fallback || constantOf(module, *parameter->fallback)) continue;
    definition.globalDefaults[parameter] = &addGlobal(module, fmt::format("{}.{}", definition.name, parameter->name));
  }
  return definition;
}

}  // namespace taper::frontend
