// The start and end of a function, and the statement that defines one.
#include "frontend/bindings.h"
#include "frontend/checker.h"
#include "frontend/scopes.h"

namespace taper::frontend {
namespace {

// A body is empty if all its statements have syntax errors.
bool isStub(const lang::Body& body) {
  if (body.empty() || body.back()->as<lang::Pass>()) return true;
  const auto* last = body.back()->as<lang::Evaluate>();
  return last && last->value->as<lang::Literal>();
}

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

Checker::Checker(Inference& inference, Instance& instance)
    : Emitter(inference, instance),
      definition_(instance.definition),
      module_(definition_ ? definition_->module : &modules_.library("builtins")),
      annotations_(inference.annotations),
      writeCounts_(instance.namedVariables) {
  isStrict_ = !isLibrary_ && (inference.options.strict || (isFullyAnnotated(*definition_) &&
                                                           !definition_->node->span.file->path().ends_with(".py")));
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
    if (definition_->kind == Definition::Kind::Initialiser) {
      checkInitialiser();
    } else if (const auto* function = node_->as<lang::FunctionDef>()) {
      span_ = function->name->span;
      if (function->isAsync) fail(ErrorKind::NotImplementedError, "async functions are not supported");
      for (const lang::Parameter* parameter : function->parameters) checkAnnotation(parameter->annotation);
      checkAnnotation(function->returns);
      checkBody(function->body);
      const Declared& declared = annotations_.resolve(definition_->returns);
      const bool mustReturn = !definition_->isGenerator && !declared.isOpen && !declared.names(Tag::None);
      if (mustReturn && !isStub(function->body))
        mayFail(fmt::format("'{}' must return {}, but may reach its end without a 'return'", definition_->name,
                            function->returns->span.text()));
      finishFunction(none().as(mustReturn ? types_.doubt(none().type) : none().type));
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

// Whoever starts a module has set its `startedSlot`. An interactive one counts its finished statements there.
void Checker::checkTopLevel() {
  span_ = {module_->file.get(), 0, 0};
  checkParameters();
  const Input* input = module_->isInteractive && inference_.input ? &*inference_.input : nullptr;
  for (const auto& [variable, type] : input ? input->variables : decltype(input->variables)())
    flow_.set(variable->index, type);
  if (input && input->use == Input::Use::Inspect)
    return finishFunction(check(*module_->tree.body.front()->cast<lang::Evaluate>().value));
  std::int64_t finished = 0;
  const auto count = [&] {
    if (flow_.isReachable)
      add(Form::GlobalSet, {integer(finished++)}).attribute = rt::Value::ofInt(module_->startedSlot);
  };
  if (module_->name == "__main__" || module_->isEmbedded) count();
  for (const lang::Stmt* statement : module_->tree.body) {
    if (runsAtStart(*module_, *statement)) checkBody({statement});
    if (input) count();
  }
  finishFunction(none());
}

// A value is otherwise freed right after its last use. If a script can tell, it lives as long as in Python.
void Checker::keepAlive(const Variable& variable) {
  if (isLibrary_ || variable.slot >= 0 || !flow_.isReachable) return;
  const Type type = flow_[variable.index];
  const auto mayHoldOne = [](const Atom& atom) { return rt::holdsReferences(atom.tag) && atom.tag != Tag::Class; };
  if (!variable.isCaptured && !type.isAny() && std::ranges::none_of(type.atoms(), mayHoldOne)) return;
  if (types_.read(inference_.hasFinaliser, &instance_).isNever()) return;
  emit("value.keep", {variable.isCaptured ? boxes_.at(&variable) : read(variable.index, type)}, Tag::None);
}

void Checker::keepGeneratorsAlive() {
  for (const Enclosing& outer : enclosing_) {
    if (outer.generator && !isLibrary_ && !types_.read(inference_.hasFinaliser, &instance_).isNever())
      emit("value.keep", {*outer.generator}, Tag::None);
  }
}

void Checker::keepFrameAlive() {
  keepGeneratorsAlive();
  if (isLibrary_ || instance_.namedVariables == 0 || types_.read(inference_.hasFinaliser, &instance_).isNever()) return;
  for (std::size_t index = 0; index < instance_.namedVariables; ++index) keepAlive(*definition_->variables[index]);
}

void Checker::finishFunction(const Operand& value) {
  if (!flow_.isReachable) return;
  keepFrameAlive();
  const Type type = flow_.isDoubtful ? types_.doubt(value.type) : value.type;
  definition_ && definition_->isGenerator ? types_.store(instance_.generator, kReturned, type)
                                          : types_.write(instance_.result, type);
  terminate(Form::Return, {value});
}

void Checker::checkFunctionDef(const lang::FunctionDef& node) {
  if (isOverload(node)) return;
  Definition& function = modules_.define(*module_, node);
  for (const lang::Parameter* parameter : function.parameters) {
    if (const auto found = function.globalDefaults.find(parameter); found != function.globalDefaults.end()) {
      writeVariable(*found->second, check(*parameter->fallback));
    }
  }
  const bool isDeclared = class_ && class_->type.methodNames.contains(&node);
  if (isDeclared) class_->assigned.insert(node.name->id);
  if (function.isStatic) return;
  Operands decorators;
  for (const lang::Expr* decorator : class_ ? modules_.calledDecorators(class_->type, node) : node.decorators)
    decorators.push_back(check(*decorator));
  Operand value = makeFunction(function);
  for (std::size_t index = decorators.size(); index-- > 0;) {
    const At at(*this, *node.decorators[node.decorators.size() - decorators.size() + index]);
    value = perform({Verb::Call}, {decorators[index], value});
  }
  isDeclared ? bindMember(class_->type.methodNames.at(&node), value) : bind(*node.name, node.name->id, value);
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

}  // namespace taper::frontend
