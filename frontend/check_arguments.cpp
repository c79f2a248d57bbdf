// Matches a call's arguments to a function's parameters.
#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {

using lang::Passing;
using rt::ErrorKind;
using rt::Tag;

class Checker::Binder {
 public:
  Binder(Checker& checker, Definition& function, const Arguments& arguments, const Operand* closure,
         Arguments& finishing)
      : checker_(checker),
        function_(function),
        arguments_(arguments),
        closure_(closure),
        finishing_(finishing),
        bound_(function.parameters.size()) {
    for (const lang::Parameter* parameter : function.parameters) {
      if (parameter->passing <= Passing::Either) ++room_;
      keywords_.push_back(
          parameter->passing == Passing::Either || parameter->passing == Passing::KeywordOnly ? parameter->name : "");
    }
  }

  std::optional<Operands> run() {
    if (!bindPositional() || !bindKeywords()) return std::nullopt;
    copyOptions();
    if (arguments_.rest) spreadRest(*arguments_.rest);
    for (std::size_t index = 0; index < bound_.size(); ++index) {
      if (bound_[index]) continue;
      if (!function_.parameters[index]->fallback && !mayBeOption(index)) {
        checker_.fail(ErrorKind::TypeError, "{}() is missing the argument '{}'", calledName(),
                      function_.parameters[index]->name);
        noteDefinition();
        return std::nullopt;
      }
      bound_[index] = optionOrDefault(index);
    }
    if (options_) finishOptions(*options_);
    Operands operands;
    for (std::size_t index = 0; index < bound_.size(); ++index)
      operands.push_back(fit(*function_.parameters[index], bound_[index].value_or(Operand{})));
    return operands;
  }

 private:
  std::optional<std::size_t> indexOf(Passing passing) const {
    const auto found = std::ranges::find(function_.parameters, passing, &lang::Parameter::passing);
    return found == function_.parameters.end() ? std::nullopt : std::optional(found - function_.parameters.begin());
  }

  // Past the last parameter if there is none. PyTorch also takes NumPy's names for two of its own.
  std::size_t indexOf(std::string_view keyword) const {
    if (const auto found = indices_.find(keyword); found != indices_.end()) return found->second;
    if (function_.module->isLibrary() && function_.module->name.starts_with("torch")) {
      if (keyword == "axis") return indexOf("dim");
      if (keyword == "keepdims") return indexOf("keepdim");
    }
    return keywords_.size();
  }

  bool isForFinisher(std::string_view keyword) const {
    const Definition* finisher = checker_.finisherOf(function_);
    return finisher && std::ranges::any_of(finisher->parameters, [&](const lang::Parameter* parameter) {
             return parameter->passing == Passing::KeywordOnly && parameter->name == keyword;
           });
  }

  std::string calledName() const {
    if (!function_.owner) return function_.name;
    const bool constructs = function_.name == "__init__" || function_.name == "__new__" || function_.name == "_create_";
    if (constructs) return function_.owner->name;
    const bool isInternal = function_.module->isLibrary() && function_.owner->name.starts_with('_');
    return isInternal ? function_.name : function_.owner->name + "." + function_.name;
  }

  void noteDefinition() {
    const auto* definition = function_.node->as<lang::FunctionDef>();
    if (!function_.module->isLibrary())
      checker_.lastError().noteAt(definition ? definition->name->span : function_.node->span, "it is defined here");
  }

  Operand raiseTypeError(std::string_view problem) {
    return checker_.raiseError(ErrorKind::TypeError, fmt::format("{}() {}", calledName(), problem));
  }

  bool bindPositional() {
    const Operands& given = arguments_.positional;
    const std::optional<std::size_t> collector = indexOf(Passing::Rest);
    if (given.size() > room_ && !collector) {
      const std::string_view first =
          function_.owner && room_ > 0 ? function_.parameters.front()->name : std::string_view();
      const std::size_t self = first == "self" || first == "cls" ? 1 : 0;
      checker_.fail(ErrorKind::TypeError, "{}() takes {} positional argument{}, but {} given", calledName(),
                    room_ - self, room_ - self == 1 ? "" : "s",
                    given.size() - self == 1 ? "1 was" : fmt::format("{} were", given.size() - self));
      if (const std::optional<std::size_t> named = indexOf(Passing::KeywordOnly)) {
        checker_.lastError().note("'{}' can be given only by keyword", keywords_[*named]);
      } else if (function_.owner && room_ == 0 && !function_.module->isLibrary()) {
        checker_.lastError().note("a method's first parameter is 'self'");
      }
      noteDefinition();
      return false;
    }
    const auto extra = given.begin() + static_cast<std::ptrdiff_t>(std::min(room_, given.size()));
    std::copy(given.begin(), extra, bound_.begin());
    if (collector) bound_[*collector] = checker_.makeTuple({extra, given.end()});
    return true;
  }

  bool bindKeywords() {
    if (const std::optional<std::size_t> index = indexOf(Passing::Keywords))
      others_ = bound_[*index] = checker_.primitive("dict.new", {});
    if (arguments_.keywords.empty()) return true;
    const std::optional<std::vector<std::string>> listed = listedKeywords();
    for (std::size_t index = 0; index < keywords_.size(); ++index) indices_.emplace(keywords_[index], index);
    for (const auto& [keyword, value] : arguments_.keywords) {
      const std::size_t index = indexOf(keyword);
      if (index < bound_.size() && bound_[index]) {
        checker_.fail(ErrorKind::TypeError, "{}() got more than one value for '{}'", calledName(), keyword);
        return false;
      }
      if (index < bound_.size()) {
        bound_[index] = value;
      } else if (others_ && (!listed || std::ranges::count(*listed, keyword) != 0)) {
        checker_.primitive("dict.set", {*others_, checker_.text(keyword), value});
      } else if (isForFinisher(keyword)) {
        finishing_.keywords.emplace_back(keyword, value);
      } else {
        checker_.fail(ErrorKind::TypeError, "{}() has no keyword argument '{}'", calledName(), keyword);
        checker_.suggest(keyword, [&] {
          std::vector<std::string> known = keywords_;
          if (listed) known.insert(known.end(), listed->begin(), listed->end());
          return known;
        });
        return false;
      }
    }
    return true;
  }

  // The keywords that a library function's `**options` is limited to, if any. A class of the user's may take more.
  std::optional<std::vector<std::string>> listedKeywords() const {
    const std::optional<std::size_t> index = indexOf(Passing::Keywords);
    const lang::Expr* annotation = index ? function_.parameters[*index]->annotation : nullptr;
    const auto mayBeUsersClass = [](const auto& keyword) {
      return keyword.second.type.isAny() || std::ranges::any_of(keyword.second.type.atoms(), [](const Atom& atom) {
               return atom.tag == Tag::Class && !atom.type->module->isLibrary();
             });
    };
    if (!annotation || !function_.module->isLibrary() || std::ranges::any_of(arguments_.keywords, mayBeUsersClass))
      return std::nullopt;
    const rt::Value listed = checker_.modules_.constantOf(*function_.module, *annotation).value_or(rt::Value());
    if (!listed.is(Tag::Tuple)) return std::nullopt;
    std::vector<std::string> names;
    for (const rt::Value& name : rt::itemsOf(listed)) names.emplace_back(rt::textOf(name));
    return names;
  }

  // Parameters take their values out of a copy. A dictionary that is always empty, as in most wrappers, costs nothing.
  void copyOptions() {
    if (!arguments_.options || checker_.types_.contents(arguments_.options->type, kKeys, &checker_.instance_).isNever())
      return;
    Types& types = checker_.types_;
    const Type copy =
        types.of({.tag = Tag::Dict, .site = types.site(checker_.node_, checker_.instance_.context, Tag::Cell)});
    options_ = checker_.emit("dict.new", {}, copy);
    checker_.primitive("dict.merge", {*options_, *arguments_.options});
  }

  bool mayBeOption(std::size_t index) const {
    return options_ && !keywords_[index].empty() && !checker_.keyedType(*options_, keywords_[index]).isNever();
  }

  Operand optionOrDefault(std::size_t index) {
    const lang::Parameter& parameter = *function_.parameters[index];
    const Action otherwise = [&] {
      return parameter.fallback ? defaultOf(parameter)
                                : raiseTypeError(fmt::format("is missing the argument '{}'", parameter.name));
    };
    if (!options_ || !mayBeOption(index)) return otherwise();
    const Operand options = *options_;
    return unsure(checker_.branch(
        checker_.hasKey(options, parameter.name), [&] { return checker_.takeKey(options, parameter.name); },
        otherwise));
  }

  // Which of a starred argument's values goes to which parameter is known only as the program runs.
  Operand unsure(const Operand& value) const {
    return checker_.types_.variants(value.type).size() > 1 ? value.as(checker_.types_.doubt(value.type)) : value;
  }

  void finishOptions(const Operand& options) {
    const Action nothing = [&] { return checker_.none(); };
    for (const std::string& keyword : keywords_) {
      if (keyword.empty()) continue;
      checker_.branch(
          checker_.hasKey(options, keyword),
          [&] { return raiseTypeError(fmt::format("got more than one value for '{}'", keyword)); }, nothing);
    }
    if (!others_ && checker_.finisherOf(function_)) return void(finishing_.options = options);
    checker_.callLibrary(others_ ? "_join_keywords" : "_refuse_keywords",
                         {others_ ? *others_ : checker_.text(calledName()), options});
  }

  // Spreads a starred argument of unknown length over the parameters that are left.
  void spreadRest(const Operand& rest) {
    const Operand length = checker_.emit("tuple.length", {rest}, Tag::Int);
    const auto reaches = [&](std::int64_t index) {
      return checker_.emit("int.less", {checker_.integer(index), length}, Tag::Bool);
    };
    std::int64_t taken = 0;
    for (std::size_t index = arguments_.positional.size(); index < room_ && !bound_[index]; ++index, ++taken) {
      bound_[index] = unsure(checker_.branch(
          reaches(taken), [&] { return checker_.tupleItem(rest, taken); }, [&] { return optionOrDefault(index); }));
    }
    const std::optional<std::size_t> collector = indexOf(Passing::Rest);
    if (collector && arguments_.positional.size() + taken >= room_) {
      const Operand left =
          checker_.primitive("tuple.slice", {rest, checker_.integer(taken), checker_.none(), checker_.none()});
      bound_[*collector] = checker_.primitive("tuple.concat", {bound_[*collector].value_or(Operand{}), left});
    } else {
      checker_.branch(
          reaches(taken), [&] { return raiseTypeError("got too many positional arguments"); },
          [&] { return checker_.none(); });
    }
  }

  // The user's function may well use a parameter only when another one says that it was given.
  Operand defaultOf(const lang::Parameter& parameter) {
    const Operand value = storedDefault(parameter);
    return function_.module->isLibrary() ? value : value.as(checker_.types_.doubtNone(value.type));
  }

  Operand storedDefault(const lang::Parameter& parameter) {
    if (function_.kind == Definition::Kind::Initialiser)
      return checker_.fieldDefault(*function_.owner->fieldNamed(parameter.name), bound_.front().value_or(Operand{}));
    if (const auto global = function_.globalDefaults.find(&parameter); global != function_.globalDefaults.end())
      return checker_.readVariable(*global->second);
    const auto captured = std::ranges::find(function_.capturedDefaults, &parameter);
    if (closure_ && captured != function_.capturedDefaults.end())
      return checker_.capture(*closure_, function_.captures.size() + (captured - function_.capturedDefaults.begin()));
    const std::optional<rt::Value> value = checker_.modules_.constantOf(*function_.module, *parameter.fallback);
    if (!value)
      throw std::logic_error(
          fmt::format("the default of '{}' in {}() is not a constant", parameter.name, function_.name));
    return checker_.constant(*value);
  }

  Operand fit(const lang::Parameter& parameter, const Operand& value) {
    if (!parameter.annotation || parameter.passing == Passing::Keywords) return value;
    const auto role = [&] { return fmt::format("argument '{}' of {}()", parameter.name, calledName()); };
    const auto coerce = [&](const Operand& each) {
      return checker_.coerce(each, checker_.annotations_.resolve(parameter), function_.module->isLibrary(), role);
    };
    if (parameter.passing != Passing::Rest) return coerce(value);
    if (arguments_.rest || arguments_.positional.size() <= room_) return value;
    Operands items;
    for (const Operand& each : std::span(arguments_.positional).subspan(room_)) items.push_back(coerce(each));
    return checker_.makeTuple(items);
  }

  Checker& checker_;
  Definition& function_;
  const Arguments& arguments_;
  const Operand* closure_;
  Arguments& finishing_;                             // The keywords that are left to the module's `_finish_`.
  std::size_t room_ = 0;                             // For positional arguments.
  std::vector<std::string> keywords_;                // Of each parameter; empty if it has none.
  std::map<std::string_view, std::size_t> indices_;  // Of those keywords, if the call has any.
  std::vector<std::optional<Operand>> bound_;
  std::optional<Operand> others_;   // The function's own `**kwargs`.
  std::optional<Operand> options_;  // What is left of the caller's.
};

std::optional<Checker::Operands> Checker::bindArguments(Definition& function, const Arguments& arguments,
                                                        const Operand* closure, Arguments& finishing) {
  return Binder(*this, function, arguments, closure, finishing).run();
}

Operand Checker::capture(const Operand& closure, std::size_t index) {
  return cast(emit("function.capture", {closure, integer(static_cast<std::int64_t>(index))}, types_.any()),
              types_.contents(closure.type, index, &instance_));
}

}  // namespace taper::frontend
