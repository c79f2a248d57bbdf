// The start and end of a function, and the statements that define functions and classes or import modules.
#include "frontend/bindings.h"
#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

Checker::Checker(Inference& inference, Instance& instance)
    : Emitter(inference, instance),
      definition_(instance.definition),
      module_(definition_ ? definition_->module : &modules_.library("builtins")),
      annotations_(inference.annotations),
      writeCounts_(instance.namedVariables) {
  isStrict_ = !isLibrary_ &&
              (inference.options.strict || (isFullyAnnotated(*definition_) && !module_->file->path().ends_with(".py")));
}

void Checker::run() {
  if (instance_.operation) {
    Operands operands;
    for (const Type type : instance_.arguments) operands.push_back({type, static_cast<int>(operands.size())});
    const Operand value = perform(*instance_.operation, operands);
    types_.escape(value.type);
    finishFunction(value);
  } else if (definition_->kind == Definition::Kind::Module) {
    checkTopLevel();
  } else {
    const At at(*this, *definition_->node);
    checkParameters();
    if (const auto* function = node_->as<lang::FunctionDef>()) {
      span_ = function->name->span;
      if (function->isAsync) fail(ErrorKind::NotImplementedError, "async functions are not supported");
      for (const lang::Parameter* parameter : function->parameters) checkAnnotation(parameter->annotation);
      checkAnnotation(function->returns);
      checkBody(function->body);
      const Declared& declared = annotations_.resolve(*module_, definition_->returns);
      const bool mustReturn = !definition_->isGenerator && !declared.isOpen && !declared.names(Tag::None);
      const lang::Stmt* last = function->body.back();
      const bool isStub = last->as<lang::Pass>() ||
                          (last->as<lang::Evaluate>() && last->cast<lang::Evaluate>().value->as<lang::Literal>());
      if (mustReturn && !isStub)
        mayFail(fmt::format("'{}' must return {}, but may reach its end without a 'return'", definition_->name,
                            function->returns->span.text()));
      finishFunction(none());
    } else if (const auto* lambda = node_->as<lang::Lambda>()) {
      finishFunction(check(*lambda->body));
    } else {
      const auto& comprehension = node_->cast<lang::Comprehension>();
      const Operand first = readVariable(*definition_->variables.front());
      checkClauses(comprehension.clauses, &first, [&] { yield(check(*comprehension.element)); });
      finishFunction(none());
    }
  }
  add(Form::Unreachable);
}

void Checker::checkParameters() {
  const Operand closure{definition_->isClosure() ? instance_.arguments.front() : Type(), 0};
  for (std::size_t index = 0; index < definition_->captures.size(); ++index) {
    const Operand box = capture(closure, index);
    boxes_[definition_->captures[index]] = box.type.isAny() ? cast(box, types_.of(Tag::Cell)) : box;
  }
  for (const Variable* variable : definition_->variables) {
    if (!variable->isCaptured) continue;
    boxes_[variable] = emit("cell.new", {constant({})},
                            types_.of({.tag = Tag::Cell, .site = types_.site(variable, instance_.context, Tag::Cell)}));
  }
  for (std::size_t index = 0; index < definition_->parameters.size(); ++index) {
    const int position = static_cast<int>(index) + (definition_->isClosure() ? 1 : 0);
    writeVariable(*definition_->variables[index], {instance_.arguments[position], position});
  }
}

void Checker::checkTopLevel() {
  span_ = {module_->file.get(), 0, 0};
  checkParameters();
  Step& get = add(Form::GlobalGet);
  get.attribute = rt::Value::ofInt(module_->startedSlot);
  const Operand started = result(get, types_.join(types_.of(Tag::Unbound), types_.of(Tag::Bool)));
  branch(isA(started, Tag::Bool), [&] { return finishFunction(none()), Operand{}; }, [&] { return none(); });
  add(Form::GlobalSet, {boolean(true)}).attribute = rt::Value::ofInt(module_->startedSlot);
  for (const lang::Stmt* statement : module_->tree.body) {
    // All else in a library module is constant.
    if (!isLibrary_ || statement->as<lang::Assign>()) checkBody({statement});
  }
  finishFunction(none());
}

void Checker::finishFunction(const Operand& value) {
  if (!flow_.isReachable) return;
  if (definition_ && definition_->isGenerator) return terminate(Form::Return, {value});
  types_.write(instance_.result, value.type);
  terminate(Form::Return, {value});
}

void Checker::checkAnnotation(const lang::Expr* annotation) {
  const lang::Name* unknown = annotations_.resolve(*module_, annotation).unknownName;
  if (!unknown || !flow_.isReachable || !isStrict_) return;
  // A type parameter is not a symbol. Any name that is declared as one somewhere in the file is taken to be that.
  bool isTypeParameter = false;
  const auto search = [&](const lang::List<lang::Parameter>& parameters) {
    isTypeParameter = isTypeParameter || std::ranges::count(parameters, unknown->id, &lang::Parameter::name) != 0;
  };
  for (const lang::Stmt* statement : module_->tree.body) {
    forEachStatement(*statement, [&](const lang::Node& node) {
      if (const auto* function = node.as<lang::FunctionDef>()) search(function->typeParameters);
      if (const auto* type = node.as<lang::ClassDef>()) search(type->typeParameters);
      if (const auto* alias = node.as<lang::TypeAlias>()) search(alias->typeParameters);
    });
  }
  if (isTypeParameter) return;
  instance_.errors.push_back({unknown->span, fmt::format("name '{}' is not defined", unknown->id), {}});
  instance_.errors.back().suggest(unknown->id, visibleNames());
}

void Checker::checkFunctionDef(const lang::FunctionDef& node) {
  Definition& function = modules_.define(*module_, node);
  for (const lang::Parameter* parameter : function.parameters) {
    if (const auto found = function.globalDefaults.find(parameter); found != function.globalDefaults.end()) {
      writeVariable(*found->second, check(*parameter->fallback));
    }
  }
  if (function.isStatic) return;
  Operands decorators;
  for (const lang::Expr* decorator : node.decorators) decorators.push_back(check(*decorator));
  Operand value = makeFunction(function);
  for (; !decorators.empty(); decorators.pop_back()) value = perform({Verb::Call}, {decorators.back(), value});
  bind(*node.name, node.name->id, value);
}

Operand Checker::makeFunction(Definition& function) {
  if (!function.isClosure()) return constant(function.value);
  Operands operands{integer(function.id), text(function.name)};
  for (const Variable* variable : function.captures) operands.push_back(boxes_.at(variable));
  for (const lang::Parameter* parameter : function.capturedDefaults) operands.push_back(check(*parameter->fallback));
  const Type type = types_.of({.tag = Tag::Function,
                               .function = &function,
                               .site = types_.site(function.node, instance_.context, Tag::Function)});
  for (std::size_t index = 2; index < operands.size(); ++index) types_.store(type, index - 2, operands[index].type);
  return emit("function.new", std::move(operands), type);
}

void Checker::checkClassDef(const lang::ClassDef& node) {
  const auto found = module_->classes.find(&node);
  if (found == module_->classes.end()) {
    span_ = node.name->span;
    return bind(*node.name, node.name->id, unsupported("a class that is defined in a function, or more than once, is"));
  }
  const Class& type = *found->second;
  if (type.fault) {
    span_ = type.fault->span;
    failWith(ErrorKind::NotImplementedError, type.fault->text);
    return;
  }
  class_ = &type;
  if (type.isEnum) {
    writeVariable(*type.members["_members_"].variable, primitive("list.new", {}));
    writeVariable(*type.members["_by_name_"].variable, primitive("dict.new", {}));
  }
  Type memberType;
  for (const lang::Stmt* statement : node.body) {
    const auto* assignment = statement->as<lang::Assign>();
    const std::string name = assignment ? assignment->targets.front()->cast<lang::Name>().id : "";
    if (assignment && assignment->value && std::ranges::count(type.enumMembers, name) != 0) {
      const At at(*this, *assignment->value);
      checkEnumMember(type, name, check(*assignment->value), memberType);
    } else {
      checkBody({statement});
    }
  }
  class_ = nullptr;
}

void Checker::checkEnumMember(const Class& type, const std::string& name, Operand value, Type& common) {
  const Operand self = constant(rt::Value::ofObject(*type.runtime));
  value = method("_value_for_", {self, text(name), value});
  if (value.type.hasValues() && !value.type.is(Tag::Int) && !value.type.is(Tag::Float) && !value.type.is(Tag::Str)) {
    fail(ErrorKind::TypeError, "an enum's values must be int, float or str, but '{}' is {}", name,
         describe(value.type));
  } else if (value.type.hasValues() && common.hasValues() && value.type != common) {
    fail(ErrorKind::TypeError, "the values of enum '{}' are {}, but '{}' is {}", type.name, describe(common), name,
         describe(value.type));
    common = types_.error();
  } else if (common.isNever()) {
    common = value.type;
  }
  writeVariable(*type.members[name].variable,
                common.isError() ? erroneous() : method("_define_", {self, text(name), value}));
}

void Checker::start(Module& module) {
  if (!flow_.isReachable || &module == module_) return;
  Instance& topLevel = inference_.instantiate(*module.topLevel, {}, nullptr);
  instance_.calls.push_back({&topLevel, span_, false});
  Step& step = add(Form::Call);
  step.callee = &topLevel;
  result(step, types_.of(Tag::None));
}

// Runs the packages above the module first. A library module starts when one of its variables is first read.
Module* Checker::importModule(const std::string& name) {
  Module* module = modules_.find(*module_, name);
  if (!module) {
    fail(ErrorKind::NameError, "no module named '{}'", name);
    return nullptr;
  }
  if (!module->syntaxErrors.empty()) {
    fail(ErrorKind::RuntimeError, "module '{}' has syntax errors", name);
    instance_.errors.insert(instance_.errors.end(), module->syntaxErrors.all().begin(),
                            module->syntaxErrors.all().end());
    return nullptr;
  }
  if (module->isLibrary()) return module;
  if (const std::size_t dot = module->name.rfind('.'); dot != std::string::npos)
    importModule(module->name.substr(0, dot));
  start(*module);
  return module;
}

void Checker::checkImport(const lang::Import& import) {
  Module* source = nullptr;
  if (import.module) {
    const At at(*this, *import.module);
    source = importModule(import.module->id);
    if (import.names.front()->name == "*" && std::ranges::count(module_->starImports, &import) == 0) {
      fail(ErrorKind::NotImplementedError, "'import *' is allowed only at the top of a module");
    }
  }
  forEachBinding(import, [&](const Binding& binding) {
    const auto& alias = binding.node->cast<lang::Alias>();
    const At at(*this, alias);
    Operand value = erroneous();
    if (!import.module) {
      const Module* module = importModule(alias.name);
      if (module && alias.renamed.empty()) module = modules_.find(*module_, binding.name);
      if (module) value = constant(module->topLevel->value);
    } else if (source) {
      value = getAttribute(constant(source->topLevel->value), alias.name);
      const Atom* atom = value.type.single();
      if (atom && atom->function && atom->function->kind == Definition::Kind::Module)
        importModule(atom->function->name);
    }
    bind(alias, binding.name, value);
  });
}

}  // namespace taper::frontend
