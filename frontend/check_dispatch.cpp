// The one way in which an operation meets its operands' types. On a known type it is resolved here; on a union it is
// resolved for each member, behind a test; on Any it is left to a `dynamic` node, which comes back here as the program
// runs, with the types that it finds.
#include "frontend/checker.h"

namespace taper::frontend {
namespace {

constexpr std::size_t kWidestSwitch = 24;

}  // namespace

using ir::Form;
using rt::Tag;

Operand Checker::quietly(const Action& action) {
  const bool outer = std::exchange(isQuiet_, true);
  const Operand value = action();
  isQuiet_ = outer;
  return value;
}

Operand Checker::perform(const Operation& operation, Operands operands) {
  if (const auto stop = blocked(operands)) {
    // A mistake in an argument does not hide those in the user's function.
    const Atom* callee =
        operation.verb <= Verb::Method && stop->type.isError() ? operands.front().type.single() : nullptr;
    const Module* home = !callee            ? nullptr
                         : callee->function ? callee->function->module
                         : callee->type     ? callee->type->module
                                            : nullptr;
    if (home && !home->isLibrary() && !isLibrary_) performOnKnown(operation, operands);
    return *stop;
  }
  if (!isQuiet_ && std::ranges::any_of(operands, &Type::isDoubtful, &Operand::type)) {
    // Which of several results it gives is then just as doubtful.
    const Operand value = quietly([&] { return perform(operation, operands); });
    return !isLibrary_ && types_.variants(value.type).size() > 1 ? value.as(types_.doubt(value.type)) : value;
  }
  const std::span<Operand> dispatched = std::span(operands).first(operation.dispatchedOperands());
  std::size_t combinations = 1;
  for (const Operand& operand : dispatched)
    combinations *= operand.type.isAny() ? kWidestSwitch + 1 : types_.variants(operand.type).size();
  if (combinations > kWidestSwitch) return performDynamically(operation, std::move(operands));
  for (Operand& operand : dispatched) {
    if (operand.type.single() || types_.variants(operand.type).size() == 1) continue;
    return switchOn(Operand(operand), [&](const Operand& variant) {
      operand = variant;
      return perform(operation, operands);
    });
  }
  return performOnKnown(operation, operands);
}

Operand Checker::performDynamically(const Operation& operation, Operands operands) {
  for (const Operand& operand : operands) types_.escape(operand.type);
  Step& step = add(Form::Dynamic, std::move(operands));
  step.attribute = operation.encode();
  const Operand value = result(step, types_.any());
  return operation.verb == Verb::Truth || operation.verb == Verb::HasAttribute ? cast(value, types_.of(Tag::Bool))
                                                                               : value;
}

Operand Checker::performOnKnown(const Operation& operation, const Operands& operands) {
  const Operand& subject = operands.front();
  if (const Class* type = subject.type.atoms().front().type; type && type->fault) return erroneous();
  switch (operation.verb) {
    case Verb::Get: return getAttribute(subject, operation.name);
    case Verb::Set: return setAttribute(subject, operation.name, operands[1]);
    case Verb::Store: return storeAttribute(subject, operation.name, operands[1]);
    case Verb::Delete: return setAttribute(subject, operation.name, constant({}));
    case Verb::Discard: return storeAttribute(subject, operation.name, constant({}));
    case Verb::Truth: return truthOfKnown(subject);
    case Verb::Binary:
    case Verb::InPlace: return binary(operation, subject, operands[1]);
    case Verb::Compare: return richCompare(operation.name, subject, operands[1]);
    case Verb::HasAttribute: return testAttribute(subject, operation.name);
    case Verb::Relation: return testRelation(operation.name, subject, operands[1]);
    default: break;
  }
  const std::size_t firstKeyword = operands.size() - operation.keywords.size();
  Arguments arguments{{operands.begin() + 1, operands.begin() + static_cast<std::ptrdiff_t>(firstKeyword)}};
  for (std::size_t index = 0; index < operation.keywords.size(); ++index) {
    if (operation.keywords[index] == "*") {
      arguments.rest = operands[firstKeyword + index];
    } else if (operation.keywords[index] == "**") {
      arguments.options = operands[firstKeyword + index];
    } else {
      arguments.keywords.emplace_back(operation.keywords[index], operands[firstKeyword + index]);
    }
  }
  if (operation.verb == Verb::Intrinsic) return intrinsicOnKnown(operation.name, subject, std::move(arguments));
  return operation.verb == Verb::Call ? callKnown(subject, std::move(arguments))
                                      : callMethod(subject, operation.name, std::move(arguments));
}

Operand Checker::performCall(Operation operation, const Operand& subject, const Arguments& arguments) {
  Operands operands{subject};
  operands.insert(operands.end(), arguments.positional.begin(), arguments.positional.end());
  if (arguments.rest) {
    operation.keywords.emplace_back("*");
    operands.push_back(*arguments.rest);
  }
  for (const auto& [keyword, value] : arguments.keywords) {
    operation.keywords.push_back(keyword);
    operands.push_back(value);
  }
  if (arguments.options) {
    operation.keywords.emplace_back("**");
    operands.push_back(*arguments.options);
  }
  return perform(operation, std::move(operands));
}

// If every arm fails the operation must fail. If only some do it may, which is an error only in strict code.
Operand Checker::switchOn(const Operand& value, const std::function<Operand(const Operand&)>& arm) {
  const std::vector<Type> variants = types_.variants(value.type);
  if (variants.size() <= 1) return variants.empty() ? value : arm(value);
  const std::size_t errorsBefore = instance_.errors.size();
  const std::size_t callsBefore = instance_.calls.size();
  const int failuresBefore = failures_;
  const auto isVariant = [&](std::size_t index) {
    const Atom& atom = variants[index].atoms().front();
    const Operand hasTag = isA(value, atom.tag);
    if (!variants[index + 1].is(atom.tag)) return hasTag;
    const auto isSame = [&] {
      if (atom.function)
        return emit("int.equal",
                    {emit("function.id", {value.as(variants[index])}, Tag::Int), integer(atom.function->id)},
                    Tag::Bool);
      const Class& type = atom.tag == Tag::Class ? *atom.type : modules_.classOf(atom);
      const Operand actual =
          atom.tag == Tag::Class ? value.as(variants[index]) : emit("value.type_of", {value}, classValue(type).type);
      if (type.isLocal)
        return emit("int.equal", {emit("type.id", {actual}, Tag::Int), integer(type.runtime->id)}, Tag::Bool);
      return emit("value.same", {actual, classValue(type)}, Tag::Bool);
    };
    return branch(hasTag, isSame, [&] { return boolean(false); });
  };
  const std::function<Operand(std::size_t)> from = [&](std::size_t index) {
    const auto take = [&] { return arm(value.as(variants[index])); };
    return index + 1 == variants.size() ? take() : branch(isVariant(index), take, [&] { return from(index + 1); });
  };
  const Operand outcome = from(0);

  if (outcome.type.isError() && failures_ == failuresBefore) return outcome;
  for (Instance::Call& call : std::span(instance_.calls).subspan(callsBefore)) call.isSpeculative = true;
  if (instance_.errors.size() == errorsBefore) return outcome;
  const bool mustFail = outcome.type.isError();
  instance_.errors.resize(errorsBefore + (mustFail || (isStrict_ && !value.isLenient && !flow_.isDoubtful) ? 1 : 0));
  if (!mustFail && instance_.errors.size() > errorsBefore && instance_.errors.back().notes.empty()) {
    instance_.errors.back().note("{} has the type {}; narrow it with a test first",
                                 value.span.file ? fmt::format("'{}'", value.span.text()) : "the value",
                                 describe(value.type));
  }
  return outcome;
}

}  // namespace taper::frontend
