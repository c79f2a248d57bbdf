// Reading and writing names.
#include "frontend/checker.h"

namespace taper::frontend {
namespace {

// Python's built-in names that Taper leaves out, and why.
constexpr auto kLeftOut = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"eval", "all code is checked before the program runs"},
    {"exec", "all code is checked before the program runs"},
    {"compile", "all code is checked before the program runs"},
    {"globals", "variables are fixed before the program runs; a dict can hold values under names that vary"},
    {"locals", "variables are fixed before the program runs; a dict can hold values under names that vary"},
    {"dir", "vars() gives an object's attributes"},
    {"aiter", "there is no async"},
    {"anext", "there is no async"},
    {"ExceptionGroup", "there is no except*"},
    {"memoryview", "slice the bytes or bytearray itself"},
    {"super", "it can be used only as super().name"},
});

// What people usually call the modules that they import under another name.
constexpr auto kNicknames = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"nn", "from torch import nn"}, {"F", "import torch.nn.functional as F"}, {"Tensor", "from torch import Tensor"}});

// What JSON and other languages call Python's constants.
constexpr auto kForeign = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"true", "True"}, {"false", "False"}, {"null", "None"}, {"none", "None"}, {"nil", "None"}});

}  // namespace

using ir::Form;
using rt::ErrorKind;
using rt::Tag;

// The flow has a variable's type in the function that owns it, unless other code assigns to it too.
bool Checker::isTracked(const Variable& variable) const {
  return variable.owner == definition_ && !variable.isWrittenElsewhere && variable.index < instance_.namedVariables;
}

Variable* Checker::variableOf(const lang::Node& node, const std::string& name) {
  if (const auto local = module_->locals.find(&node); local != module_->locals.end()) return local->second;
  const Symbol* symbol = class_ && class_->type.members.contains(name) ? nullptr : modules_.attribute(*module_, name);
  return symbol ? symbol->variable : nullptr;
}

Operand Checker::readName(const lang::Name& name) {
  if (const auto local = module_->locals.find(&name); local != module_->locals.end())
    return readVariable(*local->second);
  if (class_ && class_->assigned.contains(name.id) && class_->type.members.contains(name.id)) {
    const Operand value = readMember(class_->value, *modules_.member(class_->type, name.id));
    // Until an enum is complete, its members' names stand for their values.
    return class_->type.hasEnumMember(name.id) ? perform({Verb::Get, "_value_"}, {value}) : value;
  }
  const Symbol* symbol = modules_.global(*module_, name.id);
  const bool comesLater = symbol && symbol->binding && symbol->binding->span.file == span_.file &&
                          symbol->binding->span.begin > span_.begin;
  // Finding that a name is no built-in takes a search of the library's text, so only one that may be unbound is tried.
  const Variable* variable = symbol ? symbol->variable : nullptr;
  const bool mayBeUnbound = variable && (!isTracked(*variable) || flow_[variable->index].mayBe(Tag::Unbound));
  const Symbol* builtin = !isLibrary_ && (comesLater || mayBeUnbound) ? modules_.builtin(*module_, name.id) : nullptr;
  if (module_->isInteractive && name.id == "_") builtin = modules_.attribute(*module_, "_.echoed");
  if (comesLater && symbol->constant.isBound() && definition_ == module_->topLevel && !isLibrary_ &&
      enclosing_.empty()) {
    return builtin ? readSymbol(*builtin) : fail(ErrorKind::NameError, "'{}' is used before it is defined", name.id);
  }
  if (builtin && symbol && symbol != builtin && symbol->variable && !symbol->variable->isSaved)
    return readShadowing(*symbol->variable, *builtin);
  if (symbol) return readSymbol(*symbol);
  return module_->typeParameters.contains(name.id) ? classValue(modules_.classOf(Tag::Unbound))
                                                   : undefinedName(name.id);
}

Operand Checker::undefinedName(const std::string& name) {
  if (const auto* left = std::ranges::find(kLeftOut, name, &decltype(kLeftOut)::value_type::first);
      left != kLeftOut.end())
    return fail(ErrorKind::NameError, "'{}' is not supported: {}", name, left->second);
  const Operand error = fail(ErrorKind::NameError, "name '{}' is not defined", name);
  if (!isLibrary_) explainUndefined(lastError(), name);
  return error;
}

void Checker::explainUndefined(lang::Diagnostic& error, const std::string& name) {
  const auto* nickname = std::ranges::find(kNicknames, name, &decltype(kNicknames)::value_type::first);
  if (nickname != kNicknames.end()) return void(error.note("add '{}'", nickname->second));
  const auto* foreign = std::ranges::find(kForeign, name, &decltype(kForeign)::value_type::first);
  if (foreign != kForeign.end()) return void(error.note("did you mean '{}'?", foreign->second));
  if (std::ranges::count(inference_.options.standardModules, name) != 0)
    return void(error.note("add 'import {}'", name));
  const Class* owner = definition_->owner;
  if (owner && !definition_->parameters.empty() && (owner->slotOf(name) || modules_.member(*owner, name)))
    return void(error.note("did you mean '{}.{}'?", definition_->parameters.front()->name, name));
  inference_.suggest(error, name, [&] { return visibleNames(); });
  if (!error.notes.empty() || name.starts_with('_')) return;
  for (const char* common :
       {"typing", "dataclasses", "collections", "enum", "abc", "functools", "itertools", "pathlib", "math"}) {
    Module* module = modules_.find(modules_.library("builtins"), common);
    if (module && modules_.attribute(*module, name)) return void(error.note("add 'from {} import {}'", common, name));
  }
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
  std::ranges::copy(modules_.builtinNames(*module_), std::back_inserter(names));
  return names;
}

Operand Checker::readSymbol(const Symbol& symbol) {
  if (symbol.absence) return failWith(ErrorKind::NameError, *symbol.absence);
  if (symbol.isBroken)
    return quietly([&] { return fail(ErrorKind::NameError, "the import of '{}' failed", span_.text()); });
  if (!symbol.variable) return constant(symbol.constant);
  if (symbol.variable->owner->module->isLibrary()) start(*symbol.variable->owner->module);
  return readVariable(*symbol.variable);
}

// The result may be Unbound.
Operand Checker::readStorage(Variable& variable, Type type) {
  if (variable.slot < 0 && !variable.isCaptured) return read(variable.index, type);
  if (variable.isCaptured) return emit("cell.get", {boxes_.at(&variable)}, types_.anySlot());
  Step& step = add(Form::GlobalGet);
  step.attribute = rt::Value::ofInt(variable.slot);
  return result(step, types_.anySlot());
}

Operand Checker::readVariable(Variable& variable) {
  if (!flow_.isReachable) return {};
  if (variable.isSaved) {
    types_.write(variable.cell, types_.any());
    branch(
        isA(readStorage(variable, {}), Tag::Unbound),
        [&] { return emit("bundle.restore", {integer(variable.slot)}, Tag::None); }, [&] { return none(); });
  }
  const bool tracked = isTracked(variable);
  if (const auto known = instance_.constants.find(variable.index); tracked && known != instance_.constants.end())
    return constant(known->second);
  const bool isGlobal = variable.slot >= 0;
  const Type type = tracked    ? flow_[variable.index]
                    : isGlobal ? types_.read(variable.cell, &instance_)
                               : types_.contents(boxes_.at(&variable).type, 0, &instance_);
  if (type.isError()) return erroneous();
  const ErrorKind kind =
      variable.owner == definition_ && !isGlobal ? ErrorKind::UnboundLocalError : ErrorKind::NameError;
  rt::Value unassigned;
  if (!tracked || type.mayBe(Tag::Unbound)) {
    const std::string message = isGlobal ? fmt::format("name '{}' is not defined", variable.name)
                                         : fmt::format("variable '{}' is read before it is assigned", variable.name);
    if (tracked && type.is(Tag::Unbound)) {
      // In the library this is only code that a loop over nothing never reaches, and it may be so in the user's too.
      if (isLibrary_ || (!enclosing_.empty() && !isStrict_ && writeCounts_[variable.index] > 0))
        return raiseError(kind, message);
      const Operand error = failWith(kind, message);
      if (const Symbol* global = isGlobal ? nullptr : modules_.attribute(*module_, variable.name);
          global && global->variable)
        lastError().note("assigning to it makes it local; add 'global {}' to use the module's", variable.name);
      return error;
    }
    if (tracked && type.mayReallyBe(Tag::Unbound))
      mayFail(fmt::format("variable '{}' may be unassigned here", variable.name));
    unassigned = ifUnbound(kind, message);
  }
  const Type assigned = types_.without(type, Tag::Unbound);
  Operand value =
      cast(readStorage(variable, type), tracked ? assigned : types_.doubtNone(assigned), std::move(unassigned));
  value.isLenient = !tracked;
  const bool isParameter = !isGlobal && variable.index < variable.owner->parameters.size();
  const lang::Expr* annotation =
      isParameter ? variable.owner->parameters[variable.index]->annotation : variable.annotation;
  if (annotation && !isLibrary_) value.declared = &annotations_.resolve(annotation);
  if (tracked && flow_.isReachable) flow_.set(variable.index, value.type);
  return value;
}

void Checker::writeVariable(Variable& variable, Operand value) {
  if (variable.annotation) value = fitDeclaration(value, variable.annotation, fmt::format("'{}'", variable.name));
  if (!flow_.isReachable) return;
  if (variable.owner == definition_ && variable.index < instance_.namedVariables) {
    if (!variable.isCaptured) keepAlive(variable);
    flow_.set(variable.index, value.type);
    ++writeCounts_[variable.index];
    writes_.push_back(variable.index);
    if (!isLibrary_) instance_.assignments.emplace_back(&variable, value.type);
    for (Flow* handler : handlerFlows_)
      handler->set(variable.index, types_.join((*handler)[variable.index], value.type));
  }
  const Type stored = types_.without(value.type, Tag::Unbound);
  if (variable.slot >= 0) {
    // Nothing anticipates the library's functions, so code that is compiled later may store anything in its state.
    if (variable.owner->module->isLibrary())
      variable.isWrittenElsewhere ? types_.write(variable.cell, types_.any()) : types_.escape(stored);
    types_.write(variable.cell, stored);
    if (!blocked({&value, 1})) add(Form::GlobalSet, {value}).attribute = rt::Value::ofInt(variable.slot);
  } else if (variable.isCaptured) {
    types_.store(boxes_.at(&variable).type, 0, stored);
    emit("cell.set", {boxes_.at(&variable), value}, Tag::None);
  } else {
    write(variable.index, value);
  }
}

// A name with no variable is a constant, and has its value already.
void Checker::bind(const lang::Node& node, const std::string& name, const Operand& value) {
  if (class_ && !module_->locals.contains(&node)) return bindMember(name, value);
  if (Variable* variable = variableOf(node, name)) writeVariable(*variable, value);
}

}  // namespace taper::frontend
