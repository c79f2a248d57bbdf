#include "frontend/scopes.h"

#include <algorithm>

#include "frontend/bindings.h"

namespace taper::frontend {
namespace {

using lang::Kind;

// A function's, or that of a comprehension, whose variables belong to the function around it.
struct Scope {
  Definition& function;
  const Scope* outer;
  std::map<std::string, Variable*, std::less<>> names;  // Null for a name declared `global`.
};

class Resolver {
 public:
  Resolver(Modules& modules, Module& module) : modules_(modules), module_(module) {}

  void resolveTopLevel() {
    module_.topLevel->isResolved = true;
    const Scope scope{*module_.topLevel, nullptr, {}};
    for (const lang::Stmt* statement : module_.tree.body) visit(*statement, scope);
  }

  void resolveFunction(Definition& function, const Scope* outer) {
    function.isResolved = true;
    Scope scope{function, outer, {}};
    for (const lang::Parameter* parameter : function.parameters) {
      addLocal(scope, parameter->name);
      if (parameter->fallback && !function.isStatic && !modules_.constantOf(module_, *parameter->fallback)) {
        function.capturedDefaults.push_back(parameter);
      }
    }
    if (const auto* comprehension = function.node->as<lang::Comprehension>()) {
      function.isGenerator = true;
      return visitClauses(*comprehension, scope);
    }
    std::vector<const lang::Node*> body;
    if (const auto* lambda = function.node->as<lang::Lambda>()) {
      body = {lambda->body};
    } else {
      body.assign(function.node->cast<lang::FunctionDef>().body.begin(),
                  function.node->cast<lang::FunctionDef>().body.end());
    }
    for (const lang::Node* part : body) addDeclarations(*part, scope);
    for (const lang::Node* part : body) {
      forEachBinding(*part, [&](const Binding& binding) {
        if (!scope.names.contains(binding.name)) addLocal(scope, binding.name);
        const auto* assignment = binding.statement->as<lang::Assign>();
        if (Variable* variable = scope.names[binding.name]; variable && assignment && assignment->annotation) {
          variable->annotation = assignment->annotation;
        }
      });
    }
    for (const lang::Node* part : body) visit(*part, scope);
  }

 private:
  void addLocal(Scope& scope, const std::string& name) {
    scope.names[name] = &modules_.addVariable(scope.function, name);
  }

  void addDeclarations(const lang::Node& node, Scope& scope) {
    if (node.kind <= Kind::ClassDef) return;
    if (const auto* declaration = node.as<lang::Declare>()) {
      for (const lang::Name* name : declaration->names) {
        Variable* shared = declaration->isGlobal ? nullptr : lookUp(scope.outer, name->id);
        scope.names[name->id] = shared;
        if (shared) shared->isWrittenElsewhere = true;
      }
    }
    lang::forEachChild(node, [&](const lang::Node& child) { addDeclarations(child, scope); });
  }

  static Variable* lookUp(const Scope* scope, std::string_view name) {
    for (; scope; scope = scope->outer) {
      if (const auto found = scope->names.find(name); found != scope->names.end()) return found->second;
    }
    return nullptr;
  }

  // Every function between the use and the owner captures the variable, to pass it on.
  Variable* use(const lang::Node& node, std::string_view name, const Scope& scope) {
    Variable* variable = lookUp(&scope, name);
    if (!variable) return nullptr;
    for (const Scope* user = &scope; &user->function != variable->owner; user = user->outer) {
      variable->isCaptured = true;
      if (std::ranges::count(user->function.captures, variable) == 0) user->function.captures.push_back(variable);
    }
    return module_.locals[&node] = variable;
  }

  void visitFunction(const lang::Node& node, const Scope& scope) {
    Definition& function = modules_.define(module_, node);
    for (const lang::Parameter* parameter : function.parameters) {
      if (parameter->fallback) visit(*parameter->fallback, scope);
    }
    if (!function.isStatic) resolveFunction(function, &scope);
  }

  // All but the first iterable, which is evaluated outside.
  void visitClauses(const lang::Comprehension& comprehension, Scope& scope) {
    for (const lang::Clause* clause : comprehension.clauses) {
      forEachTarget(*clause->target, *clause, [&](const Binding& binding) {
        if (!scope.names.contains(binding.name)) addLocal(scope, binding.name);
      });
    }
    for (const lang::Clause* clause : comprehension.clauses) {
      lang::forEachChild(*clause, [&](const lang::Node& child) {
        if (&child != comprehension.clauses.front()->iterable) visit(child, scope);
      });
    }
    visit(*comprehension.element, scope);
  }

  void visitComprehension(const lang::Comprehension& comprehension, const Scope& scope) {
    visit(*comprehension.clauses.front()->iterable, scope);
    if (comprehension.collection == lang::Collection::Generator) return visitFunction(comprehension, scope);
    Scope inner{scope.function, &scope, {}};
    visitClauses(comprehension, inner);
  }

  // `:=` in a generator expression assigns to a variable of the function around it.
  void visitWalrus(const lang::Walrus& walrus, const Scope& scope) {
    if (scope.function.kind != Definition::Kind::GeneratorExpression) return;
    Variable* variable = lookUp(&scope, walrus.target->id);
    if (const Symbol* symbol = variable ? nullptr : modules_.global(module_, walrus.target->id))
      variable = symbol->variable;
    if (variable) variable->isWrittenElsewhere = true;
  }

  void visit(const lang::Node& node, const Scope& scope) {
    const auto visitChild = [&](const lang::Node* child) { visit(*child, scope); };
    switch (node.kind) {
      case Kind::Name: use(node, node.cast<lang::Name>().id, scope); return;
      case Kind::Import:
        return forEachBinding(node, [&](const Binding& binding) { use(*binding.node, binding.name, scope); });
      case Kind::Lambda: return visitFunction(node, scope);
      case Kind::Comprehension: return visitComprehension(node.cast<lang::Comprehension>(), scope);
      case Kind::FunctionDef: {
        const auto& function = node.cast<lang::FunctionDef>();
        // Looking the name up is what finds out whether the function is static.
        if (!use(*function.name, function.name->id, scope)) modules_.attribute(module_, function.name->id);
        std::ranges::for_each(function.decorators, visitChild);
        return visitFunction(node, scope);
      }
      case Kind::ClassDef:
        modules_.attribute(module_, node.cast<lang::ClassDef>().name->id);
        if (!module_.classes.contains(&node)) return visitChild(node.cast<lang::ClassDef>().name);
        break;
      case Kind::Walrus: visitWalrus(node.cast<lang::Walrus>(), scope); break;
      case Kind::Yield: scope.function.isGenerator = scope.function.kind != Definition::Kind::Module; break;
      default: break;
    }
    lang::forEachChild(node, [&](const lang::Node& child) { visit(child, scope); });
  }

  Modules& modules_;
  Module& module_;
};

}  // namespace

void resolveNames(Definition& definition, Modules& modules) {
  if (definition.isResolved) return;
  Resolver resolver(modules, *definition.module);
  definition.kind == Definition::Kind::Module ? resolver.resolveTopLevel()
                                              : resolver.resolveFunction(definition, nullptr);
}

}  // namespace taper::frontend
