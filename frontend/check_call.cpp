// Calls of functions, methods and classes.
#include "frontend/checker.h"
#include "frontend/scopes.h"

namespace taper::frontend {

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

Operand Checker::checkCall(const lang::Call& call) {
  if (const std::string name = operatorName(*module_, *call.callee); !name.empty()) {
    Arguments arguments = checkArguments(call);
    if (name.starts_with("static.")) return callIntrinsic(name, arguments.positional);
    return primitive(name, std::move(arguments.positional));
  }
  const auto* access = call.callee->as<lang::Attribute>();
  if (!access) {
    const Operand callee = check(*call.callee);
    return performCall({Verb::Call}, callee, checkArguments(call));
  }
  if (const auto* inner = access->object->as<lang::Call>(); inner && inner->callee->span.text() == "super")
    return checkSuperCall(call);

  const Operand object = check(*access->object);
  const auto lacks = [&](const Atom& atom) {
    return !hasAttribute(atom, access->name) &&
           (!atom.type || (atom.tag == Tag::Class ? !modules_.member(*atom.type, access->name) : !atom.type->isEnum));
  };
  if (!object.type.atoms().empty() && std::ranges::all_of(object.type.atoms(), lacks)) {
    const At at(*this, *access);
    missingAttribute(object, access->name);
    checkArguments(call);
    return erroneous();
  }
  return performCall({Verb::Method, access->name}, object, checkArguments(call));
}

bool Checker::hasPlainArguments(const lang::Call& call) {
  return std::ranges::all_of(call.arguments, [](const lang::Argument* argument) {
    return argument->keyword.empty() && !argument->value->as<lang::Starred>();
  });
}

Checker::Arguments Checker::checkArguments(const lang::Call& call) {
  Arguments arguments;
  for (const lang::Argument* argument : call.arguments) {
    const At at(*this, *argument);
    const auto* starred = argument->value->as<lang::Starred>();
    Operand value = check(starred ? *starred->value : *argument->value);
    if (starred && !value.type.is(Tag::Tuple)) value = callLibrary("tuple", {value});
    const Atom* tuple = starred ? value.type.single() : nullptr;
    if (argument->keyword == "**") {
      arguments.keywords.emplace_back("", unsupported("passing '**' arguments is"));
    } else if (!argument->keyword.empty()) {
      arguments.keywords.emplace_back(argument->keyword, value);
    } else if (arguments.rest) {
      arguments.rest = primitive("tuple.concat", {*arguments.rest, starred ? value : makeTuple({value})});
    } else if (tuple && !tuple->variadic) {
      for (std::int64_t index = 0; index < std::ssize(tuple->items); ++index)
        arguments.positional.push_back(tupleItem(value, index));
    } else if (starred) {
      arguments.rest = value;
    } else {
      arguments.positional.push_back(value);
    }
  }
  return arguments;
}

Operand Checker::checkSuperCall(const lang::Call& call) {
  const auto& access = call.callee->cast<lang::Attribute>();
  const auto& given = access.object->cast<lang::Call>().arguments;
  const Class* owner = definition_->owner;
  if (!owner || definition_->parameters.empty())
    return fail(ErrorKind::RuntimeError, "super() can be used only in a method");
  if (!given.empty() &&
      (given.size() != 2 || modules_.asClass(modules_.symbolOf(*module_, *given[0]->value)) != owner)) {
    return unsupported("super() with another class is");
  }
  const Symbol* member = modules_.member(*owner->base, access.name);
  if (!member)
    return fail(ErrorKind::AttributeError, "the base class '{}' has no attribute '{}'", owner->base->name, access.name);
  const Operand self = given.empty() ? readVariable(*definition_->variables.front()) : check(*given[1]->value);
  return callMember(self, *member, checkArguments(call));
}

Operand Checker::callKnown(const Operand& callee, Arguments arguments) {
  const Atom& atom = callee.type.atoms().front();
  if (atom.tag == Tag::Class) return construct(*atom.type, std::move(arguments));
  if (atom.function && atom.function->kind == Definition::Kind::BoundMethod) {
    arguments.positional.insert(arguments.positional.begin(), capture(callee, 0));
    return callDefinition(*atom.function->method, arguments);
  }
  if (atom.function && atom.function->kind != Definition::Kind::Module)
    return callDefinition(*atom.function, arguments, &callee);
  const Symbol* member = modules_.member(modules_.classOf(atom), "__call__");
  return member ? callMember(callee, *member, std::move(arguments)) : missingAttribute(callee, "__call__");
}

Operand Checker::callDefinition(Definition& function, const Arguments& arguments, const Operand* closure) {
  if (const auto stop = blocked(arguments.positional)) return *stop;
  resolveNames(function, modules_);
  std::optional<Operands> operands = bindArguments(function, arguments, closure);
  if (!operands) return erroneous();
  if (function.isIntrinsic) return callIntrinsic(function.name, *operands);
  if (closure && function.isClosure()) operands->insert(operands->begin(), *closure);
  return callInstance(function, std::move(*operands));
}

Operand Checker::callInstance(Definition& function, Operands operands) {
  if (const auto stop = blocked(operands)) return *stop;
  std::vector<Type> signature;
  signature.reserve(operands.size());
  for (const Operand& operand : operands) signature.push_back(operand.type);
  Instance& callee = inference_.instantiate(function, std::move(signature), types_.context(instance_.context, node_));
  instance_.calls.push_back({&callee, span_, isLibrary_ && flow_.isSpeculative});
  Type type = function.isGenerator ? callee.generator : types_.read(callee.result, &instance_);
  // A mistake in the callee does not hide those that its caller makes with the declared result.
  if (const Declared& declared = annotations_.resolve(*function.module, function.returns);
      type.isError() && !declared.isOpen) {
    type = annotations_.exemplify(declared);
  }
  Step& step = add(Form::Call, std::move(operands));
  step.callee = &callee;
  return result(step, type);
}

Operand Checker::callLibrary(std::string_view name, Operands operands) {
  const Symbol* symbol = modules_.attribute(modules_.library("builtins"), name);
  if (!symbol) throw std::logic_error(fmt::format("the standard library has no '{}'", name));
  operands.insert(operands.begin(), readSymbol(*symbol));
  return perform({Verb::Call}, std::move(operands));
}

// A built-in class makes its values with a static `__new__`.
Operand Checker::construct(const Class& type, Arguments arguments) {
  if (type.fault) return erroneous();
  const Operand self = constant(rt::Value::ofObject(*type.runtime));
  if (type.isEnum) return callMethod(self, "__call__", std::move(arguments));
  if (const Symbol* maker = modules_.member(type, "__new__"))
    return callDefinition(*modules_.asDefinition(maker), arguments);
  if (type.tag != Tag::Instance) return fail(ErrorKind::TypeError, "cannot create '{}' instances", type.name);

  const Operand object = allocate(type);
  if (type.derivesFrom(modules_.classNamed("builtins", "BaseException"))) {
    const Operand given = makeTuple(arguments.positional);
    setAttribute(object, "args", arguments.rest ? primitive("tuple.concat", {given, *arguments.rest}) : given);
    for (const char* name : {"__cause__", "__context__", "__traceback__"}) setAttribute(object, name, none());
    setAttribute(object, "__suppress_context__", boolean(false));
  }
  const Operand outcome = callMember(object, *modules_.member(type, "__init__"), std::move(arguments));
  return outcome.type.hasValues() ? object : outcome;
}

// All the members of an enum share one site, and so one type.
Operand Checker::allocate(const Class& type) {
  Site* site = type.isEnum ? types_.site(&type, nullptr, Tag::Instance)
                           : types_.site(node_, instance_.context, Tag::Instance, &type);
  const Type made = types_.of({.tag = Tag::Instance, .type = &type, .site = site});
  for (unsigned index = 0; index < rt::kSpecialMethodCount; ++index) {
    const auto method = static_cast<rt::SpecialMethod>(index);
    Definition* called =
        type.runtime->defines(method) ? modules_.asDefinition(modules_.member(type, rt::methodName(method))) : nullptr;
    if (called) inference_.anticipate(*called, made);
  }
  return emit("instance.new", {constant(rt::Value::ofObject(*type.runtime))}, made);
}

}  // namespace taper::frontend
