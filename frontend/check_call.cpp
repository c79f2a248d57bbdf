// Calls of functions, methods and classes.
#include "frontend/checker.h"
#include "frontend/scopes.h"

namespace taper::frontend {
namespace {

constexpr int kLongestContext = 200;

// A library function that takes nothing and only returns a constant, as `is_scripting` does, can rule out a branch.
std::optional<rt::Value> fixedAnswer(const Definition& function, Modules& modules) {
  if (!function.module->isLibrary() || !function.parameters.empty() || function.isClosure()) return std::nullopt;
  const auto* node = function.node->as<lang::FunctionDef>();
  const auto* statement = node && node->body.size() == 1 ? node->body.front()->as<lang::Return>() : nullptr;
  return statement && statement->value ? modules.constantOf(*function.module, *statement->value) : std::nullopt;
}

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

Operand Checker::checkCall(const lang::Call& call) {
  if (const std::string name = operatorName(*module_, *call.callee); !name.empty()) {
    Arguments arguments = checkArguments(call);
    if (name.starts_with("static.")) return callIntrinsic(name, arguments.positional);
    return primitive(name, std::move(arguments.positional));
  }
  if (const Symbol* named = modules_.symbolOf(*module_, *call.callee)) {
    if (const std::optional<Operand> made = checkClassCall(call, *named)) return *made;
    if (call.arguments.size() == 2 && hasPlainArguments(call) &&
        modules_.refersTo(*module_, *call.callee, "typing", "cast"))
      return checkCast(call);
  }
  const auto* access = call.callee->as<lang::Attribute>();
  if (!access) {
    const Operand callee = check(*call.callee);
    return performCall({Verb::Call}, callee, checkArguments(call));
  }
  if (isSuper(*access->object)) return checkSuper(*access, &call);

  const Operand object = check(*access->object);
  const auto lacks = [&](const Atom& atom) {
    return !modules_.mayHaveAttribute(atom, access->name) &&
           (atom.tag != Tag::Class || !modules_.member(*atom.type, access->name));
  };
  if (!object.type.atoms().empty() && !object.type.isDoubtful() && std::ranges::all_of(object.type.atoms(), lacks)) {
    const At at(*this, *access);
    missingAttribute(object.as(types_.filter(object.type, [](const Atom& atom) { return !atom.isDoubtful; })),
                     access->name);
    checkArguments(call);
    return erroneous();
  }
  return performCall({Verb::Method, access->name}, object, checkArguments(call));
}

// The program vouches for the type, so whatever else the value may be is doubtful.
Operand Checker::checkCast(const lang::Call& call) {
  const Declared& declared = annotations_.resolve(call.arguments[0]->value);
  const Operand value = check(*call.arguments[1]->value);
  return value.as(types_.doubt(value.type, [&](const Atom& atom) {
    return declared.isOpen || !annotations_.admits(declared, atom, &instance_);
  }));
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
    if (starred && !value.type.is(Tag::Tuple)) value = callLibrary("_as_tuple", {value});
    const Atom* tuple = starred ? value.type.single() : nullptr;
    if (argument->keyword == "**") {
      if (!value.type.is(Tag::Dict) || arguments.options)
        value = callLibrary("_as_keywords", {arguments.options.value_or(none()), value});
      arguments.options = value.type.isAny() ? cast(value, types_.of(Tag::Dict)) : value;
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

Operand Checker::callKnown(const Operand& callee, Arguments arguments) {
  const Atom& atom = callee.type.atoms().front();
  if (atom.tag == Tag::Class) return construct(callee, std::move(arguments));
  if (atom.function && atom.function->kind == Definition::Kind::BoundMethod) {
    arguments.positional.insert(arguments.positional.begin(), capture(callee, 0));
    return callDefinition(*atom.function->method, arguments);
  }
  // A built-in class's method, held as a value, takes what an instance of a subclass wraps.
  if (const Class* owner = atom.function ? atom.function->owner : nullptr;
      owner && owner->isBuiltin() && !arguments.positional.empty()) {
    Operand& self = arguments.positional.front();
    if (std::ranges::any_of(self.type.atoms(),
                            [&](const Atom& each) { return modules_.classOf(each).wrapped == owner; }))
      self = underlying(self);
  }
  if (atom.function && atom.function->kind != Definition::Kind::Module)
    return callDefinition(*atom.function, arguments, &callee);
  const Symbol* member = asModule(atom) ? nullptr : modules_.member(modules_.classOf(atom), "__call__");
  return member ? callMember(callee, *member, std::move(arguments)) : missingAttribute(callee, "__call__");
}

Operand Checker::callDefinition(Definition& function, const Arguments& arguments, const Operand* closure) {
  if (function.isIntrinsic && function.name == "__new__") return makeInstance(arguments);
  if (const auto stop = blocked(arguments.positional); stop && (function.module->isLibrary() || !flow_.isReachable))
    return *stop;
  if (function.inPlaceOf) {
    const Operand value = callDefinition(*function.inPlaceOf, arguments);
    if (arguments.positional.empty())
      return fail(ErrorKind::TypeError, "{}() needs its first argument by position", function.name);
    Operands operands{readSymbol(*modules_.attribute(*function.module, "_update_")), arguments.positional.front(),
                      value};
    if (arguments.positional.size() > 1) operands.push_back(arguments.positional[1]);
    return perform({Verb::Call}, std::move(operands));
  }
  resolveNames(function, modules_);
  Arguments finishing;
  std::optional<Operands> operands = bindArguments(function, arguments, closure, finishing);
  if (!operands) return erroneous();
  if (function.isIntrinsic) return callIntrinsic(function.name, *operands);
  if (const std::optional<rt::Value> answer = fixedAnswer(function, modules_)) return constant(*answer);
  if (closure && function.isClosure()) operands->insert(operands->begin(), *closure);
  const Operand value = callInstance(function, std::move(*operands));
  if (finishing.isPositional()) return value;
  finishing.positional = {value};
  return callDefinition(*finisherOf(function), finishing);
}

// A module of the library may have a `_finish_`, which takes a public function's result and the keywords that it lacks.
Definition* Checker::finisherOf(const Definition& function) {
  const bool isPublic = function.module->isLibrary() && function.isStatic && !function.name.starts_with('_');
  return isPublic && function.module->symbols.contains("_finish_")
             ? modules_.asDefinition(modules_.attribute(*function.module, "_finish_"))
             : nullptr;
}

Operand Checker::callInstance(Definition& function, Operands operands) {
  const auto stop = blocked(operands);
  if (stop && (function.module->isLibrary() || !flow_.isReachable)) return *stop;
  std::vector<Type> signature;
  signature.reserve(operands.size());
  for (const Operand& operand : operands) signature.push_back(operand.type);
  Constants constants;
  bool lacksDetail = std::ranges::any_of(signature, &Type::isAny);
  for (std::size_t index = 0; function.module->isLibrary() && index < function.parameters.size(); ++index) {
    if (!annotations_.resolve(*function.parameters[index]).isFinal) continue;
    const Operand& given = operands[index + (function.isClosure() ? 1 : 0)];
    if (given.constant.isBound()) constants[index] = given.constant;
    lacksDetail = lacksDetail || !given.constant.isBound();
  }
  // A long chain of calls starts afresh, but never inside the library, whose callers must not be confused.
  const bool restarts =
      instance_.context && instance_.context->depth >= kLongestContext && !function.module->isLibrary();
  const Context* context = types_.context(restarts ? nullptr : instance_.context, node_);
  Instance& callee = inference_.instantiate(function, std::move(signature), context, std::move(constants));
  instance_.calls.push_back({&callee, span_, isQuiet_ || (isLibrary_ && flow_.isSpeculative)});
  if (stop) return *stop;
  Type type = function.isGenerator ? callee.generator : types_.read(callee.result, &instance_);
  // A mistake in the callee does not hide those that its caller makes with the declared result.
  if (const Declared& declared = annotations_.resolve(function.returns); type.isError() && !declared.isOpen) {
    type = annotations_.exemplify(declared);
  }
  // The program knows which of the library's results it asked for, though the types do not.
  if (lacksDetail && function.module->isLibrary() && !isLibrary_ &&
      types_.variants(types_.without(type, Tag::None)).size() > 1)
    type = types_.doubt(type);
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

}  // namespace taper::frontend
