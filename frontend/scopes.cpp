#include "frontend/scopes.h"

#include <algorithm>

#include "frontend/bindings.h"

namespace taper::frontend {
namespace {

using lang::Kind;

// A function's, or that of a comprehension, whose variables belong to the function around it. A class body's only
// hides outer variables, and only from itself.
struct Scope {
  Definition& function;
  const Scope* outer;
  std::map<std::string, Variable*, std::less<>> names;  // Null for a name that is not a local.
  std::string prefix;                                   // Of the qualified names of what is defined in it.
  bool isClass = false;
};

class Resolver {
 public:
  Resolver(Modules& modules, Module& module) : modules_(modules), module_(module) {}

  void resolveTopLevel() {
    module_.topLevel->isResolved = true;
    const Scope scope{*module_.topLevel, nullptr, {}};
    for (const lang::Stmt* statement : module_.tree.body) {
      if (runsAtStart(module_, *statement)) visit(*statement, scope);
    }
  }

  void resolveFunction(Definition& function, const Scope* outer) {
    function.isResolved = true;
    Scope scope{function, outer, {}, function.qualifiedName + ".<locals>."};
    for (const lang::Parameter* parameter : function.parameters) {
      addLocal(scope, parameter->name);
      if (parameter->fallback && !function.isStatic && !modules_.constantOf(module_, *parameter->fallback)) {
        function.capturedDefaults.push_back(parameter);
      }
    }
    if (function.kind == Definition::Kind::Initialiser) return;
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
        const bool isNew = !scope.names.contains(binding.name);
        if (isNew) addLocal(scope, binding.name);
        if (Variable* variable = scope.names[binding.name]) variable->imported = isNew ? importedBy(binding) : nullptr;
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

  Symbol* importedBy(const Binding& binding) {
    const auto* import = binding.statement->as<lang::Import>();
    if (!import) return nullptr;
    const auto& alias = binding.node->cast<lang::Alias>();
    Module* source = modules_.find(module_, import->module          ? import->module->id
                                            : alias.renamed.empty() ? binding.name
                                                                    : alias.name);
    if (!source || !source->isLibrary()) return nullptr;
    return import->module ? modules_.attribute(*source, alias.name) : &source->self;
  }

  void addDeclarations(const lang::Node& node, Scope& scope) {
    if (node.kind <= Kind::ClassDef) return;
    if (const auto* declaration = node.as<lang::Declare>()) {
      for (const lang::Name* name : declaration->names) {
        Variable* shared = declaration->isGlobal ? nullptr : lookUp(scope.outer, name->id, false);
        scope.names[name->id] = shared;
        if (shared) shared->isWrittenElsewhere = true;
      }
    }
    lang::forEachChild(node, [&](const lang::Node& child) { addDeclarations(child, scope); });
  }

  static Variable* lookUp(const Scope* scope, std::string_view name, bool seesClass = true) {
    for (; scope; scope = scope->outer, seesClass = false) {
      if (scope->isClass && !seesClass) continue;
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
      if (captured_.emplace(&user->function, variable).second) user->function.captures.push_back(variable);
    }
    return module_.locals[&node] = variable;
  }

  void visitFunction(const lang::Node& node, const Scope& scope) {
    Definition& function = modules_.define(module_, node);
    for (const lang::Parameter* parameter : function.parameters) {
      if (parameter->fallback) visit(*parameter->fallback, scope);
    }
    if (function.isStatic) return;
    function.qualifiedName = scope.prefix + function.name;
    resolveFunction(function, &scope);
  }

  void visitClass(const lang::ClassDef& type, const Scope& scope) {
    // Looking the name up is what finds out whether the class is a constant.
    if (!use(*type.name, type.name->id, scope)) modules_.attribute(module_, type.name->id);
    if (!module_.classes.contains(&type))
      module_.lateClasses[&type] = {scope.prefix + type.name->id, &scope.function != module_.topLevel || loops_ > 0};
    for (const lang::Expr* decorator : type.decorators) visit(*decorator, scope);
    for (const lang::Argument* base : type.bases) visit(*base, scope);
    Scope inner{scope.function, &scope, {}, scope.prefix + type.name->id + ".", true};
    for (const lang::Stmt* statement : type.body)
      forEachBinding(*statement, [&](const Binding& binding) { inner.names[binding.name] = nullptr; });
    for (const lang::Stmt* statement : type.body) visit(*statement, inner);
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
    Scope inner{scope.function, &scope, {}, scope.prefix};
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
        if (isOverload(function)) return;
        // Looking the name up is what finds out whether the function is static.
        if (!use(*function.name, function.name->id, scope)) modules_.attribute(module_, function.name->id);
        std::ranges::for_each(function.decorators, visitChild);
        return visitFunction(node, scope);
      }
      case Kind::ClassDef: return visitClass(node.cast<lang::ClassDef>(), scope);
      case Kind::Walrus: visitWalrus(node.cast<lang::Walrus>(), scope); break;
      case Kind::Yield: scope.function.isGenerator = scope.function.kind != Definition::Kind::Module; break;
      default: break;
    }
    const int repeats = node.kind == Kind::For || node.kind == Kind::While ? 1 : 0;
    loops_ += repeats;
    lang::forEachChild(node, [&](const lang::Node& child) { visit(child, scope); });
    loops_ -= repeats;
  }

  int loops_ = 0;
  std::set<std::pair<const Definition*, const Variable*>> captured_;
  Modules& modules_;
  Module& module_;
};

}  // namespace

bool runsAtStart(const Module& module, const lang::Stmt& statement) {
  if (!module.isLibrary() || statement.as<lang::Assign>()) return true;
  const auto* type = statement.as<lang::ClassDef>();
  const auto computes = [](const lang::Stmt* member) {
    const lang::Expr* value = member->as<lang::Assign>() ? member->cast<lang::Assign>().value : nullptr;
    return value && !value->as<lang::Name>() && !value->as<lang::Literal>() && !stringsIn(value) &&
           member->cast<lang::Assign>().targets.front()->span.text() != "_method_modules_";
  };
  const auto isEnum = [](const lang::Argument* base) { return base->span.text().ends_with("Enum"); };
  return type && (std::ranges::any_of(type->body, computes) || std::ranges::any_of(type->bases, isEnum));
}

void resolveNames(Definition& definition, Modules& modules) {
  if (definition.isResolved) return;
  Resolver resolver(modules, *definition.module);
  definition.kind == Definition::Kind::Module ? resolver.resolveTopLevel()
                                              : resolver.resolveFunction(definition, nullptr);
}

}  // namespace taper::frontend
