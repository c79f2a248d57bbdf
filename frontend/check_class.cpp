// The `class` statement, and the calls that stand for one.
#include "frontend/checker.h"
#include "frontend/class_calls.h"

namespace taper::frontend {

using rt::ErrorKind;
using rt::Tag;

void Checker::checkClassDef(const lang::ClassDef& node) {
  Operands decorators;
  for (const lang::Expr* decorator : node.decorators) {
    if (!modules_.isMarker(*module_, *decorator)) decorators.push_back(check(*decorator));
  }
  Operands bases;
  for (const lang::Argument* base : node.bases) {
    if (base->keyword.empty()) bases.push_back(check(*base->value));
  }
  span_ = node.name->span;
  Operand value = defineClass(node, bases);
  for (; !decorators.empty(); decorators.pop_back()) value = perform({Verb::Call}, {decorators.back(), value});
  bind(*node.name, node.name->id, value);
}

// `namedtuple(...)`, `NamedTuple(...)`, `TypedDict(...)` and `Enum(...)`.
std::optional<Operand> Checker::checkClassCall(const lang::Call& call, const Symbol& callee) {
  const Class* type = modules_.asClass(&callee);
  const bool makesEnum = type && type->module->name == "enum" && type->derivesFrom(modules_.classNamed("enum", "Enum"));
  const bool makesTuple = (type && type->is("typing", "NamedTuple")) ||
                          modules_.refersTo(*module_, *call.callee, "collections", "namedtuple");
  if (type && type->is("typing", "TypedDict")) return classValue(modules_.classOf(Tag::Dict));
  if (!makesEnum && !makesTuple) return std::nullopt;
  const lang::ClassDef*& statement = module_->classCalls[&call];
  try {
    if (!statement && makesTuple) statement = &namedTupleStatement(*module_, call);
    if (!statement) statement = &enumStatement(*module_, call, type->name.ends_with("Flag"), type->name == "StrEnum");
  } catch (const lang::Diagnostic& fault) {
    return report(fault);
  }
  return defineClass(*statement, {classValue(makesEnum ? *type : modules_.classNamed("typing", "NamedTuple"))});
}

const Class* Checker::declaredClass(const lang::ClassDef& node, const Operands& bases) {
  std::vector<const Class*> stated;
  for (const Operand& base : bases) {
    if (!base.type.is(Tag::Class) || !base.type.single()) {
      if (base.span.file) span_ = base.span;
      fail(ErrorKind::TypeError, "a base must be one class that is known before the program runs, but this is {}",
           describe(base.type));
      return nullptr;
    }
    stated.push_back(base.type.single()->type);
  }
  const auto known = module_->classes.find(&node);
  const Class& type = known == module_->classes.end() ? modules_.declareClass(*module_, node, stated) : *known->second;
  if (type.statedBases != stated) {
    fail(ErrorKind::NotImplementedError, "class '{}' must have the same bases each time that it is defined", type.name);
    return nullptr;
  }
  if (type.fault) report(*type.fault);
  return type.fault ? nullptr : &type;
}

Operand Checker::defineClass(const lang::ClassDef& node, const Operands& bases) {
  if (const auto stop = blocked(bases)) return *stop;
  const Class* type = declaredClass(node, bases);
  if (!type) return erroneous();
  if (type->wrapped && type->wrapped->tag < Tag::Tuple) types_.write(inference_.hasScalarSubclass, types_.any());

  ClassBody body{*type, classValue(*type), enclosing_.size()};
  if (type->isLocal) {
    const auto base = std::ranges::find(type->statedBases, type->base);
    const Operand parent =
        base == type->statedBases.end() ? classValue(*type->base) : bases[base - type->statedBases.begin()];
    body.value = emit("type.new", {body.value, parent, integer(type->variableCount)}, body.value.type);
  }
  ClassBody* const outer = std::exchange(class_, &body);
  if (type->isEnum) {
    for (const auto& [name, tag] : kEnumTables) {
      const Symbol& table = type->members[name];
      const Type made = types_.of({.tag = tag, .site = types_.site(&table, nullptr, tag)});
      writeMember(body.value, table, emit(tag == Tag::List ? "list.new" : "dict.new", {}, made));
    }
  }
  for (const lang::Stmt* statement : node.body) checkClassStatement(*statement);
  class_ = outer;

  Arguments options;
  for (const lang::Argument* argument : node.bases) {
    if (!argument->keyword.empty() && !type->isTypedDict)
      options.keywords.emplace_back(argument->keyword, check(*argument->value));
  }
  if (flow_.isReachable) callMember(body.value, *modules_.inheritedMember(*type, "__init_subclass__"), options);
  return body.value;
}

void Checker::checkClassStatement(const lang::Stmt& statement) {
  const Class& type = class_->type;
  const auto* assignment = statement.as<lang::Assign>();
  const auto* target = assignment && assignment->value ? assignment->targets.front()->as<lang::Name>() : nullptr;
  const Field* field = target ? type.fieldNamed(target->id) : nullptr;
  if (field && field->node == assignment) {
    const At at(*this, statement);
    if (field->metadata) bindMember(field->name + ".metadata", check(*field->metadata));
    if (!field->fallback) return;
    const Operand value = check(*field->fallback);
    bindMember(field->name + ".default", value);
    bindMember(field->name, value);
  } else if (target && type.hasEnumMember(target->id)) {
    const At at(*this, *assignment->value);
    const Operand value = check(*assignment->value);
    for (const lang::Expr* each : assignment->targets) {
      if (const auto* name = each->as<lang::Name>()) checkEnumMember(name->id, value);
    }
  } else {
    checkBody({&statement});
  }
}

void Checker::checkEnumMember(const std::string& name, Operand value) {
  Type& common = class_->enumValues;
  value = method("_value_for_", {class_->value, text(name), value});
  const Class* wrapped = class_->type.wrapped;
  if (wrapped && common.isNever()) common = types_.of(wrapped->tag);
  if (wrapped && wrapped->tag == Tag::Float && value.type.is(Tag::Int))
    value = emit("int.to_float", {value}, Tag::Float);
  if (value.type.isAny() && common.hasValues()) value = cast(value, common);
  if (value.type.hasValues() && !value.type.isAny() && !value.type.is(Tag::Int) && !value.type.is(Tag::Float) &&
      !value.type.is(Tag::Str)) {
    fail(ErrorKind::TypeError, "an enum's values must be int, float or str, but '{}' is {}", name,
         describe(value.type));
  } else if (value.type.hasValues() && common.hasValues() && toIr(value.type) != toIr(common)) {
    fail(ErrorKind::TypeError, "the values of enum '{}' are {}, but '{}' is {}", class_->type.name, describe(common),
         name, describe(value.type));
    common = types_.error();
  } else if (common.isNever() && !value.type.isAny()) {
    common = value.type;
  }
  bindMember(name, common.isError() ? erroneous() : method("_define_", {class_->value, text(name), value}));
}

// A member with no variable is a constant, and has its value already.
void Checker::bindMember(const std::string& name, const Operand& value) {
  class_->assigned.insert(name);
  const Symbol* member = class_->type.members.contains(name) ? modules_.member(class_->type, name) : nullptr;
  if (!member || !member->variable) return;
  writeMember(class_->value, *member, value);
  if (value.type.is(Tag::Instance) && modules_.member(*value.type.atoms().front().type, "__set_name__"))
    method("__set_name__", {value, class_->value, text(name)});
}

}  // namespace taper::frontend
