// Matches a call's arguments to a function's parameters.
#include "frontend/checker.h"

namespace taper::frontend {
namespace {

using lang::Passing;

std::size_t positionalCount(const Definition& function) {
  return std::ranges::count_if(function.parameters,
                               [](const lang::Parameter* parameter) { return parameter->passing <= Passing::Either; });
}

std::optional<std::size_t> indexOf(const Definition& function, Passing passing) {
  const auto found = std::ranges::find(function.parameters, passing, &lang::Parameter::passing);
  return found == function.parameters.end() ? std::nullopt : std::optional(found - function.parameters.begin());
}

std::string calledName(const Definition& function) {
  const bool constructs = function.owner && (function.name == "__init__" || function.name == "__new__");
  return constructs       ? function.owner->name
         : function.owner ? function.owner->name + "." + function.name
                          : function.name;
}

}  // namespace

using rt::ErrorKind;
using rt::Tag;

std::optional<Checker::Operands> Checker::bindArguments(Definition& function, const Arguments& arguments,
                                                        const Operand* closure) {
  const std::size_t room = positionalCount(function);
  const std::size_t given = arguments.positional.size();
  if (given > room && !indexOf(function, Passing::Rest)) {
    const std::size_t self = function.owner && room > 0 && function.parameters.front()->name == "self" ? 1 : 0;
    fail(ErrorKind::TypeError, "{}() takes {} positional argument{}, but {} given", calledName(function), room - self,
         room - self == 1 ? "" : "s", given - self == 1 ? "1 was" : fmt::format("{} were", given - self));
    return std::nullopt;
  }
  std::vector<std::optional<Operand>> bound(function.parameters.size());
  std::copy_n(arguments.positional.begin(), std::min(given, room), bound.begin());
  if (!bindKeywords(function, arguments, bound)) return std::nullopt;
  bindRest(function, arguments, closure, bound);

  Operands operands;
  for (std::size_t index = 0; index < bound.size(); ++index) {
    const lang::Parameter& parameter = *function.parameters[index];
    const std::optional<Operand>& argument = bound[index];
    if (!argument && !parameter.fallback) {
      fail(ErrorKind::TypeError, "{}() is missing the argument '{}'", calledName(function), parameter.name);
      return std::nullopt;
    }
    operands.push_back(argument ? *argument : defaultOf(function, parameter, closure));
    if (!parameter.annotation || parameter.passing == Passing::Rest || parameter.passing == Passing::Keywords) continue;
    const auto role = [&] { return fmt::format("argument '{}' of {}()", parameter.name, calledName(function)); };
    operands.back() =
        coerce(operands.back(), annotations_.resolve(*function.module, parameter), function.module->isLibrary(), role);
  }
  return operands;
}

bool Checker::bindKeywords(Definition& function, const Arguments& arguments,
                           std::vector<std::optional<Operand>>& bound) {
  std::optional<Operand> others;
  if (const std::optional<std::size_t> index = indexOf(function, Passing::Keywords))
    others = bound[*index] = primitive("dict.new", {});
  for (const auto& [keyword, value] : arguments.keywords) {
    std::vector<std::string> names;
    for (const lang::Parameter* parameter : function.parameters) {
      names.push_back(
          parameter->passing == Passing::Either || parameter->passing == Passing::KeywordOnly ? parameter->name : "");
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(names, keyword) - names.begin());
    if (index < bound.size() && bound[index]) {
      fail(ErrorKind::TypeError, "{}() got more than one value for '{}'", calledName(function), keyword);
      return false;
    }
    if (index < bound.size()) {
      bound[index] = value;
    } else if (others) {
      primitive("dict.set", {*others, text(keyword), value});
    } else {
      fail(ErrorKind::TypeError, "{}() has no keyword argument '{}'", calledName(function), keyword);
      lastError().suggest(keyword, names);
      return false;
    }
  }
  return true;
}

// Fills `*args`, and spreads a starred argument of unknown length over the parameters that are left.
void Checker::bindRest(Definition& function, const Arguments& arguments, const Operand* closure,
                       std::vector<std::optional<Operand>>& bound) {
  const std::size_t room = positionalCount(function);
  const std::optional<std::size_t> collector = indexOf(function, Passing::Rest);
  const auto extra =
      arguments.positional.begin() + static_cast<std::ptrdiff_t>(std::min(room, arguments.positional.size()));
  const Operand fixed = collector ? makeTuple({extra, arguments.positional.end()}) : Operand{};
  if (collector) bound[*collector] = fixed;
  if (!arguments.rest) return;

  const Operand& rest = *arguments.rest;
  const Operand length = emit("tuple.length", {rest}, Tag::Int);
  const auto wrongCount = [&] {
    return emit("error.throw",
                {text("TypeError"),
                 text(fmt::format("{}() got the wrong number of positional arguments", calledName(function)))},
                Type());
  };
  const auto reaches = [&](std::int64_t index) { return emit("int.less", {integer(index), length}, Tag::Bool); };
  std::int64_t taken = 0;
  for (std::size_t index = arguments.positional.size(); index < room && !bound[index]; ++index, ++taken) {
    const lang::Parameter& parameter = *function.parameters[index];
    bound[index] = branch(
        reaches(taken), [&] { return tupleItem(rest, taken); },
        [&] { return parameter.fallback ? defaultOf(function, parameter, closure) : wrongCount(); });
    bound[index]->isLenient = true;
  }
  if (collector && arguments.positional.size() + taken >= room) {
    bound[*collector] =
        primitive("tuple.concat", {fixed, primitive("tuple.slice", {rest, integer(taken), none(), none()})});
  } else {
    branch(reaches(taken), wrongCount, [&] { return none(); });
  }
}

Operand Checker::defaultOf(Definition& function, const lang::Parameter& parameter, const Operand* closure) {
  if (const auto global = function.globalDefaults.find(&parameter); global != function.globalDefaults.end())
    return readVariable(*global->second);
  const auto captured = std::ranges::find(function.capturedDefaults, &parameter);
  if (closure && captured != function.capturedDefaults.end())
    return capture(*closure, function.captures.size() + (captured - function.capturedDefaults.begin()));
  const std::optional<rt::Value> value = modules_.constantOf(*function.module, *parameter.fallback);
  if (!value)
    throw std::logic_error(fmt::format("the default of '{}' in {}() is not a constant", parameter.name, function.name));
  return constant(*value);
}

Operand Checker::capture(const Operand& closure, std::size_t index) {
  return cast(emit("function.capture", {closure, integer(static_cast<std::int64_t>(index))}, types_.any()),
              types_.contents(closure.type, index, &instance_));
}

}  // namespace taper::frontend
