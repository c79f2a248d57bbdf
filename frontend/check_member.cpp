// The members of classes: class variables, methods, properties and `super()`.
#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

bool takesSelf(const Definition& function) {
  return function.owner && !function.parameters.empty() && function.parameters.front()->name == "self";
}

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;
using Role = Symbol::Role;

// In each of these, `holder` is a class that has the member, or an instance of one.
Operand Checker::definingClass(const Operand& holder, const Class& owner) {
  const Operand any = holder.type.isAny()          ? callLibrary("_class_holding", {holder})
                      : holder.type.is(Tag::Class) ? holder
                                                   : classOf(holder);
  return emit("type.ancestor", {any, integer(owner.runtime->id)}, classValue(owner).type);
}

Operand Checker::readMember(const Operand& holder, const Symbol& member) {
  if (!member.variable) return constant(member.constant);
  Variable& variable = *member.variable;
  if (member.owner->module->isLibrary()) start(*member.owner->module);
  const Type type = types_.read(variable.cell, &instance_);
  const Action inherited = [&] { return readMember(holder, *member.inherited); };
  if (member.inherited && type.isNever()) return inherited();
  if (type.isError()) return erroneous();
  const Operand raw =
      member.owner->isLocal
          ? emit("type.get", {definingClass(holder, *member.owner), integer(variable.slot)}, types_.anySlot())
          : readStorage(variable, type);
  const Action own = [&] {
    return cast(raw, types_.doubtNone(type),
                ifUnbound(ErrorKind::AttributeError, fmt::format("'{}' has not been assigned", variable.name)));
  };
  return member.inherited ? branch(isA(raw, Tag::Unbound), inherited, own) : own();
}

void Checker::writeMember(const Operand& holder, const Symbol& member, const Operand& value) {
  Variable& variable = *member.variable;
  const Operand stored = fitDeclaration(value, variable.annotation, fmt::format("'{}'", variable.name));
  if (!flow_.isReachable) return;
  if (member.owner->module->isLibrary()) types_.escape(stored.type);
  types_.write(variable.cell, types_.without(stored.type, Tag::Unbound));
  if (member.owner->isLocal) {
    emit("type.set", {definingClass(holder, *member.owner), integer(variable.slot), stored}, Tag::None);
  } else if (!blocked({&stored, 1})) {
    add(Form::GlobalSet, {stored}).attribute = rt::Value::ofInt(variable.slot);
  }
}

// A method of a wrapped built-in class takes the wrapped value.
Operand Checker::receiverFor(const Operand& object, const Symbol& member) {
  if (member.role == Role::ClassMethod) return object.type.is(Tag::Class) ? object : classOf(object);
  const bool unwraps = member.owner->isBuiltin() && member.owner->tag != Tag::Instance && object.type.is(Tag::Instance);
  return unwraps ? underlying(object) : object;
}

// Library functions stand for Python's built-in ones, which do not become methods unless they are some class's.
bool Checker::becomesMethod(const Atom& atom) {
  return atom.function && atom.function->kind <= Definition::Kind::Lambda &&
         (!atom.function->isStatic || !atom.function->module->isLibrary() || takesSelf(*atom.function));
}

// Python's descriptor protocol, for a class variable that is read from `holder`.
Operand Checker::bindToHolder(const Operand& value, const Operand& holder) {
  const Atom& atom = value.type.atoms().front();
  const bool isClass = holder.type.is(Tag::Class);
  if (becomesMethod(atom) && !isClass) return callLibrary("_BoundMethod", {value, holder});
  if (atom.tag != Tag::Instance || !modules_.member(*atom.type, "__get__")) return value;
  return method("__get__", {value, isClass ? none() : holder, isClass ? holder : classOf(holder)});
}

bool Checker::mayBeDescriptor(const Symbol& member, Type type, std::string_view hook) {
  if (type.isAny()) return !member.isData;
  return std::ranges::any_of(type.atoms(), [&](const Atom& atom) {
    return atom.tag == Tag::Instance ? modules_.member(*atom.type, hook) != nullptr
                                     : hook == "__get__" && becomesMethod(atom);
  });
}

Operand Checker::getMember(const Operand& object, const Symbol& member) {
  if (member.role == Role::Property) return callFunctionOf(object, member, {});
  if (member.role == Role::CachedProperty) return callFunctionOf(object, member, {});
  if (member.role == Role::Plain || member.role == Role::StaticMethod) {
    const Operand value = readMember(object, member);
    const bool binds = member.role == Role::Plain && member.variable && mayBeDescriptor(member, value.type, "__get__");
    return binds ? perform({Verb::Intrinsic, "bind"}, {value, object}) : value;
  }
  const Operand receiver = receiverFor(object, member);
  if (member.variable) return callLibrary("_BoundMethod", {readMember(object, member), receiver});
  Definition& function = *modules_.asDefinition(&member);
  Definition& bound = modules_.boundMethod(function);
  const Type type = types_.of({.tag = Tag::Function,
                               .function = &bound,
                               .site = types_.site(node_, instance_.context, Tag::Function, function.owner)});
  types_.store(type, 0, receiver.type);
  return emit("function.bind", {integer(bound.id), text(bound.name), receiver}, type);
}

// Calls the function that a member holds, with the receiver that its role asks for.
Operand Checker::callFunctionOf(const Operand& object, const Symbol& member, Arguments arguments) {
  if (member.role != Role::StaticMethod)
    arguments.positional.insert(arguments.positional.begin(), receiverFor(object, member));
  return member.variable ? performCall({Verb::Call}, readMember(object, member), arguments)
                         : callDefinition(*modules_.asDefinition(&member), arguments);
}

Operand Checker::callMember(const Operand& object, const Symbol& member, Arguments arguments) {
  if (member.role == Role::Plain && member.variable && !object.type.is(Tag::Class)) {
    const Type held = types_.read(member.variable->cell, &instance_);
    if (!member.inherited && held.is(Tag::Function) && std::ranges::all_of(held.atoms(), becomesMethod))
      return callFunctionOf(object, member, std::move(arguments));
  }
  if (member.role == Role::Plain || member.role >= Role::Property)
    return performCall({Verb::Call}, getMember(object, member), arguments);
  if (member.owner->tag == Tag::Dict && object.type.is(Tag::Instance) && arguments.positional.size() == 1 &&
      &member == modules_.member(*member.owner, "__getitem__") &&
      modules_.member(*object.type.atoms().front().type, "__missing__")) {
    return callLibrary("_get_or_missing", {object, arguments.positional.front()});
  }
  return callFunctionOf(object, member, std::move(arguments));
}

bool Checker::isSuper(const lang::Expr& expression) {
  const auto* call = expression.as<lang::Call>();
  return call && call->callee->span.text() == "super" && !modules_.symbolOf(*module_, *call->callee);
}

// `super().name`, or a call of it.
Operand Checker::checkSuper(const lang::Attribute& access, const lang::Call* call) {
  const auto& given = access.object->cast<lang::Call>().arguments;
  const Class* after = definition_->owner;
  Operand self;
  if (given.size() == 2) {
    const Operand named = check(*given[0]->value);
    self = check(*given[1]->value);
    if (named.type.is(Tag::Class) && named.type.single()) after = named.type.single()->type;
  } else if (given.empty() && after && !definition_->parameters.empty()) {
    self = readVariable(*definition_->variables.front());
  } else {
    after = nullptr;
  }
  if (!after)
    return fail(ErrorKind::RuntimeError,
                "super() needs to be directly in a method, or to be given a class and an object");
  if (!self.type.hasValues() || after->fault) return after->fault ? erroneous() : self;
  const Symbol* member = modules_.inheritedMember(*after, access.name);
  if (!after->base) return fail(ErrorKind::AttributeError, "'object' has no base class to find '{}' in", access.name);
  if (!member) {
    const At at(*this, access);
    const Operand error =
        fail(ErrorKind::AttributeError, "the base class '{}' has no attribute '{}'", after->base->name, access.name);
    suggest(access.name, [&] { return modules_.attributeNames({.tag = Tag::Class, .type = after->base}); });
    return error;
  }
  if (self.type.isAny() && member->role == Role::ClassMethod) self = callLibrary("_class_holding", {self});
  if (self.type.isAny() && member->role == Role::ClassMethod) {
    Symbol plain = *member;
    plain.role = Role::Method;
    return call ? callMember(self, plain, checkArguments(*call)) : getMember(self, plain);
  }
  if (self.type.isAny() && after->wrapped && member->owner == after->wrapped) self = underlying(self);
  return call ? callMember(self, *member, checkArguments(*call)) : getMember(self, *member);
}

}  // namespace taper::frontend
