// Reading and writing names, and holding values to their declared types.
#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

// The flow has a variable's type in the function that owns it, unless other code assigns to it too.
bool Checker::isTracked(const Variable& variable) const {
  return variable.owner == definition_ && !variable.isWrittenElsewhere && variable.index < instance_.namedVariables;
}

Variable* Checker::variableOf(const lang::Node& node, const std::string& name) {
  if (const auto local = module_->locals.find(&node); local != module_->locals.end()) return local->second;
  const Symbol* symbol =
      class_ && class_->members.contains(name) ? &class_->members[name] : modules_.attribute(*module_, name);
  return symbol ? symbol->variable : nullptr;
}

Operand Checker::readName(const lang::Name& name) {
  if (const auto local = module_->locals.find(&name); local != module_->locals.end())
    return readVariable(*local->second);
  if (const Symbol* member = class_ && class_->members.contains(name.id) ? &class_->members[name.id] : nullptr) {
    if (!member->variable || !isTracked(*member->variable) || !flow_[member->variable->index].is(Tag::Unbound)) {
      // Until an enum is complete, its members' names stand for their values.
      const bool isMember = std::ranges::count(class_->enumMembers, name.id) != 0;
      return isMember ? perform({Verb::Get, "_value_"}, {readSymbol(*member)}) : readSymbol(*member);
    }
  }
  const Symbol* symbol = modules_.global(*module_, name.id);
  const Symbol* builtin =
      isLibrary_ || name.id.starts_with('_') ? nullptr : modules_.attribute(modules_.library("builtins"), name.id);
  const bool comesLater = symbol && symbol->binding && symbol->binding->span.file == span_.file &&
                          symbol->binding->span.begin > span_.begin;
  if (comesLater && symbol->constant.isBound() && definition_ == module_->topLevel && !isLibrary_ &&
      enclosing_.empty()) {
    return builtin ? readSymbol(*builtin) : fail(ErrorKind::NameError, "'{}' is used before it is defined", name.id);
  }
  if (builtin && symbol && symbol->variable) return readShadowing(*symbol->variable, *builtin);
  if (symbol) return readSymbol(*symbol);
  const Operand error = fail(ErrorKind::NameError, "name '{}' is not defined", name.id);
  lastError().suggest(name.id, visibleNames());
  return error;
}

// A global with a built-in's name hides it only once it has been assigned.
Operand Checker::readShadowing(Variable& variable, const Symbol& builtin) {
  const Type type = isTracked(variable) ? flow_[variable.index]
                                        : types_.join(types_.read(variable.cell, &instance_), types_.of(Tag::Unbound));
  if (!type.mayBe(Tag::Unbound)) return readVariable(variable);
  if (type.is(Tag::Unbound) && isTracked(variable)) return readSymbol(builtin);
  const Operand raw = readStorage(variable, type);
  Operand value = branch(
      isA(raw, Tag::Unbound), [&] { return readSymbol(builtin); },
      [&] { return cast(raw, types_.without(type, Tag::Unbound)); });
  value.isLenient = true;
  return value;
}

std::vector<std::string> Checker::visibleNames() {
  std::vector<std::string> names = modules_.namesIn(*module_);
  for (const Variable* variable : definition_->variables) names.push_back(variable->name);
  std::ranges::copy(modules_.namesIn(modules_.library("builtins")), std::back_inserter(names));
  return names;
}

Operand Checker::readSymbol(const Symbol& symbol) {
  if (!symbol.variable) return symbol.isBroken ? erroneous() : constant(symbol.constant);
  if (symbol.variable->owner->module->isLibrary()) start(*symbol.variable->owner->module);
  return readVariable(*symbol.variable);
}

// The result may be Unbound.
Operand Checker::readStorage(Variable& variable, Type type) {
  if (variable.slot < 0 && !variable.isCaptured) return read(variable.index, type);
  const Type anything = types_.join(types_.any(), types_.of(Tag::Unbound));
  if (variable.isCaptured) return emit("cell.get", {boxes_.at(&variable)}, anything);
  Step& step = add(Form::GlobalGet);
  step.attribute = rt::Value::ofInt(variable.slot);
  return result(step, anything);
}

Operand Checker::readVariable(Variable& variable) {
  if (!flow_.isReachable) return {};
  const bool tracked = isTracked(variable);
  const bool isGlobal = variable.slot >= 0;
  const Type type = tracked    ? flow_[variable.index]
                    : isGlobal ? types_.read(variable.cell, &instance_)
                               : types_.contents(boxes_.at(&variable).type, 0, &instance_);
  if (type.isError()) return erroneous();
  const ErrorKind kind =
      variable.owner == definition_ && !isGlobal ? ErrorKind::UnboundLocalError : ErrorKind::NameError;
  rt::Value ifUnbound;
  if (!tracked || type.mayBe(Tag::Unbound)) {
    const std::string message = isGlobal ? fmt::format("name '{}' is not defined", variable.name)
                                         : fmt::format("variable '{}' is read before it is assigned", variable.name);
    // In the library this is only code that a loop over nothing never reaches.
    if (tracked && type.is(Tag::Unbound))
      return isLibrary_ ? emit("error.throw", {text(rt::errorName(kind)), text(message)}, Type())
                        : failWith(kind, message);
    if (tracked && !assignedInWith_.contains(variable.index))
      mayFail(fmt::format("variable '{}' may be unassigned here", variable.name));
    ifUnbound = rt::Tuple::of({rt::Str::make(rt::errorName(kind)), rt::Str::make(message)});
  }
  Operand value = cast(readStorage(variable, type), types_.without(type, Tag::Unbound), std::move(ifUnbound));
  value.isLenient = !tracked;
  if (tracked && flow_.isReachable) flow_.set(variable.index, value.type);
  return value;
}

void Checker::writeVariable(Variable& variable, Operand value) {
  if (variable.annotation && !value.type.is(Tag::Unbound)) {
    const Declared& declared = annotations_.resolve(*variable.owner->module, variable.annotation);
    // `x: int = None` means `int | None`.
    if (!value.constant.is(Tag::None))
      value = coerce(value, declared, false, [&] { return fmt::format("'{}'", variable.name); });
    declareContents(value.type, declared);
  }
  if (!flow_.isReachable) return;
  if (variable.owner == definition_ && variable.index < instance_.namedVariables) {
    flow_.set(variable.index, value.type);
    ++writeCounts_[variable.index];
    if (!isLibrary_) instance_.assignments.emplace_back(&variable, value.type);
    for (Flow* handler : handlerFlows_)
      handler->set(variable.index, types_.join((*handler)[variable.index], value.type));
  }
  const Type stored = types_.without(value.type, Tag::Unbound);
  if (variable.slot >= 0) {
    types_.write(variable.cell, stored);
    if (!blocked({&value, 1})) add(Form::GlobalSet, {value}).attribute = rt::Value::ofInt(variable.slot);
  } else if (variable.isCaptured) {
    types_.store(boxes_.at(&variable).type, 0, stored);
    emit("cell.set", {boxes_.at(&variable), value}, Tag::None);
  } else {
    write(variable.index, value);
  }
}

void Checker::declareContents(Type container, const Declared& declared) {
  const Atom* atom = container.single();
  if (!atom || !atom->site || atom->site->context != instance_.context || declared.members.size() != 1) return;
  const std::vector<const Declared*>& arguments = declared.members.front().arguments;
  for (std::size_t index = 0; index < arguments.size(); ++index)
    types_.cellOf(*atom->site, index).declared = arguments[index];
}

// Only a diagnostic: if it is not reported, the item is stored as Python would store it.
void Checker::checkStored(Type container, std::size_t index, Type item) {
  const Atom* atom = container.single();
  const Declared* declared = atom && atom->site ? types_.cellOf(*atom->site, index).declared : nullptr;
  if (!declared || item.atoms().empty() || flow_.isSpeculative) return;
  if (std::ranges::any_of(item.atoms(),
                          [&](const Atom& each) { return annotations_.admits(*declared, each, &instance_); }))
    return;
  instance_.errors.push_back({span_,
                              fmt::format("this {} is declared to hold {}, not {}", rt::tagName(atom->tag),
                                          declared->source->span.text(), describe(item)),
                              {}});
}

// A name with no variable is a constant, and has its value already.
void Checker::bind(const lang::Node& node, const std::string& name, const Operand& value) {
  if (Variable* variable = variableOf(node, name)) writeVariable(*variable, value);
}

void Checker::mayFail(std::string message) {
  if (isStrict_ && flow_.isReachable) instance_.errors.push_back({span_, std::move(message), {}});
}

// Where the user's own code passes a value that only may be wrong, it passes unchanged, as in Python.
Operand Checker::coerce(const Operand& value, const Declared& declared, bool forLibrary,
                        const std::function<std::string()>& describeRole) {
  if (const auto stop = blocked({&value, 1})) return *stop;
  if (declared.isAny) return value.as(types_.join(value.type, types_.any()));
  if (declared.isOpen) return value;
  if (value.type.isAny()) {
    Type expected;
    for (const Declared::Member& member : declared.members) {
      const Tag tag = member.type->tag;
      if (tag == Tag::Int || tag == Tag::Float)
        expected = types_.join(expected, types_.join(types_.of(Tag::Int), types_.of(Tag::Bool)));
      expected = types_.join(expected, types_.of(tag));
    }
    return expected.isAny() ? value : convert(cast(value, expected), declared, forLibrary);
  }
  const Type admitted =
      types_.filter(value.type, [&](const Atom& atom) { return annotations_.admits(declared, atom, &instance_); });
  if (admitted == value.type) return convert(value, declared, forLibrary);

  const lang::Span whole = span_;
  if (value.span.file && !isLibrary_) span_ = value.span;
  const auto message = [&](std::string_view verb) {
    return fmt::format("{} must be {}, but this {} {}", describeRole(), declared.source->span.text(), verb,
                       describe(value.type));
  };
  Operand coerced;
  if (admitted.isNever()) {
    coerced = failWith(ErrorKind::TypeError, message("is"));
  } else {
    if (!value.isLenient) mayFail(message("has the type"));
    const bool separable = toIr(admitted) != toIr(value.type);
    coerced = convert(forLibrary && separable ? cast(value, admitted) : value, declared, forLibrary);
  }
  span_ = whole;
  return coerced;
}

Operand Checker::convert(const Operand& value, const Declared& declared, bool forLibrary) {
  const bool wantsNumber = declared.names(Tag::Int) || declared.names(Tag::Float);
  if (forLibrary && wantsNumber && value.type.is(Tag::Instance)) {
    if (const std::optional<Operand> number = enumValue(value)) return convert(*number, declared, forLibrary);
  }
  const Type ints =
      types_.filter(value.type, [](const Atom& atom) { return atom.tag == Tag::Int || atom.tag == Tag::Bool; });
  if (!declared.widensInts() || !ints.hasValues()) return value;
  if (value.constant.isIntegral()) return constant(rt::Value::ofFloat(static_cast<double>(value.constant.asInt())));
  return branch(
      isA(value, toIr(ints)), [&] { return emit("int.to_float", {value.as(ints)}, Tag::Float); },
      [&] { return value.as(types_.without(types_.without(value.type, Tag::Int), Tag::Bool)); });
}

}  // namespace taper::frontend
