// Simple statements, assignment and jumps.
#include "frontend/bindings.h"
#include "frontend/checker.h"

namespace taper::frontend {

using lang::Kind;
using rt::ErrorKind;
using rt::Tag;

Operand Checker::checkBody(const lang::Body& body) {
  for (const lang::Stmt* statement : body) {
    if (!flow_.isReachable) break;
    const At at(*this, *statement);
    checkStatement(*statement);
  }
  return none();
}

void Checker::checkStatement(const lang::Stmt& statement) {
  switch (statement.kind) {
    case Kind::FunctionDef: return checkFunctionDef(statement.cast<lang::FunctionDef>());
    case Kind::ClassDef: return checkClassDef(statement.cast<lang::ClassDef>());
    case Kind::Import: return checkImport(statement.cast<lang::Import>());
    case Kind::Assign: return checkAssignment(statement.cast<lang::Assign>());
    case Kind::AugmentedAssign: return checkAugmented(statement.cast<lang::AugmentedAssign>());
    case Kind::Raise: return checkRaise(statement.cast<lang::Raise>());
    case Kind::Try: return checkTry(statement.cast<lang::Try>());
    case Kind::With: return checkWith(statement.cast<lang::With>(), 0);
    case Kind::Break: return leave(Jump::Break, none());
    case Kind::Continue: return leave(Jump::Continue, none());
    case Kind::Match: return checkMatch(statement.cast<lang::Match>());
    case Kind::Evaluate: return checkEvaluated(*statement.cast<lang::Evaluate>().value);
    case Kind::Delete:
      for (const lang::Expr* target : statement.cast<lang::Delete>().targets) checkDelete(*target);
      return;
    case Kind::Return: {
      if (definition_->kind == Definition::Kind::Module || class_)
        return void(fail(ErrorKind::SystemError, "'return' is outside a function"));
      const lang::Expr* value = statement.cast<lang::Return>().value;
      const Declared& declared = annotations_.resolve(definition_->isGenerator ? nullptr : definition_->returns);
      const auto role = [&] { return fmt::format("the result of {}()", definition_->name); };
      const Operand given = value ? check(*value) : none();
      return leave(Jump::Return, given.type.is(Tag::NotImplemented) ? given : coerce(given, declared, false, role));
    }
    case Kind::If: {
      const auto& choice = statement.cast<lang::If>();
      branch(test(*choice.test), [&] { return checkBody(choice.body); }, [&] { return checkBody(choice.otherwise); });
      return;
    }
    case Kind::While: {
      const auto& repeated = statement.cast<lang::While>();
      const auto round = [&](Target& done) {
        branch(test(*repeated.test), [&] { return none(); }, [&] { return exit(done, none()), Operand{}; });
        checkBody(repeated.body);
      };
      return loop(repeated, round, [&] { return checkBody(repeated.otherwise); });
    }
    case Kind::For: {
      const auto& repeated = statement.cast<lang::For>();
      if (repeated.isAsync) fail(ErrorKind::NotImplementedError, "'async for' is not supported");
      const auto round = [&](const Operand& item) {
        assign(*repeated.target, item);
        checkBody(repeated.body);
      };
      return forEach(repeated, *repeated.iterable, round, [&] { return checkBody(repeated.otherwise); });
    }
    case Kind::Assert: {
      const auto& assertion = statement.cast<lang::Assert>();
      const auto failure = [&] {
        Arguments arguments;
        if (assertion.message) arguments.positional = {check(*assertion.message)};
        raise(construct(classValue(modules_.classNamed("builtins", "AssertionError")), arguments));
        return Operand{};
      };
      branch(test(*assertion.test), [&] { return none(); }, failure);
      return;
    }
    case Kind::Declare:
      for (const lang::Name* name : statement.cast<lang::Declare>().names) {
        const At at(*this, *name);
        if (!statement.cast<lang::Declare>().isGlobal && !module_->locals.contains(name)) {
          fail(ErrorKind::NameError, "no enclosing function has a variable '{}'", name->id);
        }
      }
      return;
    case Kind::TypeAlias: {
      const lang::Name& name = *statement.cast<lang::TypeAlias>().name;
      return bind(name, name.id, classValue(modules_.classOf(Tag::Unbound)));
    }
    default: return;
  }
}

// The prompt prints each value but None, and keeps it in `_`.
void Checker::checkEvaluated(const lang::Expr& expression) {
  const Operand value = check(expression);
  if (!inference_.input || inference_.input->use != Input::Use::Echo || !module_->isInteractive ||
      definition_ != module_->topLevel || class_)
    return;
  branch(
      isA(value, Tag::None), [&] { return none(); },
      [&] {
        callLibrary("print", {primitive("value.repr", {value})});
        return bind(expression, "_.echoed", value), none();
      });
}

void Checker::checkAssignment(const lang::Assign& assignment) {
  checkAnnotation(assignment.annotation);
  if (!assignment.value) return;
  // `a, b = b, a` needs no tuple.
  const auto* targets = assignment.targets.size() == 1 ? assignment.targets.front()->as<lang::Display>() : nullptr;
  const auto* values = assignment.value->as<lang::Display>();
  const auto isPlain = [](const lang::Display& display) {
    return display.collection <= lang::Collection::List &&
           std::ranges::count(display.items, Kind::Starred, &lang::Node::kind) == 0;
  };
  if (targets && values && targets->items.size() == values->items.size() && isPlain(*targets) && isPlain(*values)) {
    Operands operands;
    for (const lang::Expr* value : values->items) operands.push_back(check(*value));
    for (std::size_t index = 0; index < operands.size(); ++index) assign(*targets->items[index], operands[index]);
    return;
  }
  const Operand value = check(*assignment.value);
  for (const lang::Expr* target : assignment.targets) assign(*target, value);
}

void Checker::checkAugmented(const lang::AugmentedAssign& assignment) {
  const auto update = [&](const Operand& old) {
    return perform({Verb::InPlace, std::string(spelling(assignment.op))}, {old, check(*assignment.value)});
  };
  if (const auto* access = assignment.target->as<lang::Attribute>()) {
    const Operand object = check(*access->object);
    Operand old = perform({Verb::Get, access->name}, {object});
    old.isLenient = true;
    old.type = applyFacts(*access, old.type);
    const Operand value = update(old);
    const At at(*this, *access);
    perform({Verb::Set, access->name}, {object, value});
  } else if (const auto* subscript = assignment.target->as<lang::Subscript>()) {
    const Operand object = check(*subscript->object);
    const Operand index = check(*subscript->index);
    const Operand old = method("__getitem__", {object, index});
    method("__setitem__", {object, index, update(old.as(applyFacts(*subscript, old.type)))});
  } else {
    assign(*assignment.target, update(check(*assignment.target)));
  }
}

void Checker::assign(const lang::Expr& target, const Operand& value) {
  const At at(*this, target);
  if (const auto* name = target.as<lang::Name>()) {
    bind(target, name->id, value);
  } else if (const auto* access = target.as<lang::Attribute>()) {
    // The object that is being restored is empty, and nothing else has its state, so a copy of that will do.
    if (access->name == "__dict__" && definition_->name == "__setstate__")
      return void(method("update", {check(target), value}));
    perform({Verb::Set, access->name}, {check(*access->object), value});
  } else if (const auto* subscript = target.as<lang::Subscript>()) {
    method("__setitem__", {check(*subscript->object), check(*subscript->index), value});
  } else {
    return unpack(target.cast<lang::Display>(), value);
  }
  noteAssignment(target, value.type);
}

void Checker::unpack(const lang::Display& targets, Operand value) {
  const std::int64_t count = std::ssize(targets.items);
  const std::int64_t star = std::ranges::find(targets.items, Kind::Starred, &lang::Node::kind) - targets.items.begin();
  const std::int64_t wanted = star < count ? count - 1 : count;
  if (value.type.mayReallyBe(Tag::None) && !value.type.is(Tag::None) && !value.isLenient)
    mayFail("this may be None, which cannot be unpacked");
  if (!value.type.is(Tag::Tuple)) value = callLibrary("_as_tuple", {value});
  const Atom* tuple = value.type.fixedTuple();
  if (!tuple || tuple->isDoubtful) {
    emit("tuple.require_length", {emit("tuple.length", {value}, Tag::Int), integer(wanted), boolean(star < count)},
         Tag::None);
  } else if (std::ssize(tuple->items) < wanted || (std::ssize(tuple->items) > wanted && star == count)) {
    value = fail(ErrorKind::ValueError, "cannot unpack {} values into {} targets", tuple->items.size(), wanted);
  }
  Operands items;
  for (std::int64_t index = 0; index < count; ++index) {
    const Operand stop = index + 1 == count ? none() : integer(index + 1 - count);
    items.push_back(index == star
                        ? callLibrary("list", {primitive("tuple.slice", {value, integer(index), stop, none()})})
                        : tupleItem(value, index < star ? index : index - count));
  }
  for (std::int64_t index = 0; index < count; ++index) {
    assign(index == star ? *targets.items[index]->cast<lang::Starred>().value : *targets.items[index], items[index]);
  }
}

void Checker::checkDelete(const lang::Expr& target) {
  const At at(*this, target);
  if (const auto* display = target.as<lang::Display>()) {
    for (const lang::Expr* item : display->items) checkDelete(*item);
  } else if (const auto* subscript = target.as<lang::Subscript>()) {
    method("__delitem__", {check(*subscript->object), check(*subscript->index)});
  } else if (const auto* name = target.as<lang::Name>()) {
    check(target);
    bind(target, name->id, constant({}));
  } else {
    const auto& access = target.cast<lang::Attribute>();
    perform({Verb::Delete, access.name}, {check(*access.object)});
  }
}

void Checker::leave(Jump jump, const Operand& value) {
  keepGeneratorsAlive();
  const auto stops = [&](const Enclosing& each) { return each.intercept || jump != Jump::Return; };
  const auto inside = std::span(enclosing_).subspan(class_ ? class_->outside : 0);
  if (const auto outer = std::find_if(inside.rbegin(), inside.rend(), stops); outer != inside.rend()) {
    return outer->intercept      ? outer->intercept(jump, value)
           : jump == Jump::Break ? exit(*outer->exit, none())
                                 : repeat(*outer);
  }
  if (jump == Jump::Return) return finishFunction(value);
  fail(ErrorKind::SystemError, "'{}' is outside a loop", jump == Jump::Break ? "break" : "continue");
}

}  // namespace taper::frontend
