// `match`. A pattern is a run of tests, each of which leaves for the next case when it fails.
#include "frontend/checker.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {

using lang::Pattern;
using lang::PatternKind;
using rt::ErrorKind;
using rt::Tag;

class Checker::Matcher {
 public:
  Matcher(Checker& checker, Target& mismatch, std::set<std::string>& excluded)
      : checker_(checker), types_(checker.types_), mismatch_(mismatch), excluded_(excluded) {}

  // Returns the types that the value has where the pattern matches and where it does not.
  Split match(const Pattern& pattern, const Operand& value) {
    const At at(checker_, pattern);
    if (!checker_.flow_.isReachable) return {};
    Split split{value.type, {}};
    switch (pattern.form) {
      case PatternKind::Value: return matchValue(*pattern.value, value);
      case PatternKind::Sequence: return matchSequence(pattern, value);
      case PatternKind::Mapping: return matchMapping(pattern, value);
      case PatternKind::Class: return matchClass(pattern, value);
      case PatternKind::Or: return matchAny(pattern, value);
      default:
        if (!pattern.parts.empty()) split = match(*pattern.parts.front(), value);
        if (pattern.name) checker_.assign(*pattern.name, value.as(split.yes));
        return split;
    }
  }

  void require(const Test& test) {
    checker_.branch(
        test, [&] { return checker_.none(); }, [&] { return checker_.exit(mismatch_, checker_.none()), Operand{}; });
  }

 private:
  void require(const Operand& truth) { require(checker_.plainTest(truth)); }

  Split requireInstance(const Operand& value, const Operand& classes) {
    Split split{value.type, value.type};
    require(checker_.isInstance(value, classes, &split));
    return split;
  }

  Split requireInstance(const Operand& value, std::string_view abstractClass) {
    return requireInstance(value, checker_.classValue(checker_.modules_.classNamed("collections.abc", abstractClass)));
  }

  // Nothing here works out whether several such cases cover a type between them, so what they miss is doubtful.
  Split partly(Split split) const { return {split.yes, types_.join(split.no, types_.doubt(split.yes))}; }

  Type matchPart(const Pattern& pattern, const Operand& value) {
    std::set<std::string> excluded;
    return Matcher(checker_, mismatch_, excluded).match(pattern, value).no;
  }

  Split matchValue(const lang::Expr& expression, const Operand& value) {
    const Operand wanted = checker_.check(expression);
    if (wanted.constant.is(Tag::None)) {
      require(checker_.isA(value, Tag::None));
      return {wanted.type, types_.without(value.type, Tag::None)};
    }
    require(checker_.truthOf(
        checker_.compare(wanted.constant.is(Tag::Bool) ? lang::CompareOp::Is : lang::CompareOp::Equal, value, wanted)));
    const Type yes = types_.doubt(value.type, [&](const Atom& atom) { return !wanted.type.mayBe(atom.tag); });
    return {yes, checker_.exclude(excluded_, value, std::array{&expression})};
  }

  Split matchAny(const Pattern& pattern, const Operand& value) {
    Split split{{}, value.type};
    checker_.block([&](Target& matched) {
      for (const Pattern* alternative : pattern.parts) {
        if (split.no.isNever()) break;
        checker_.block([&](Target& next) {
          const Split each = Matcher(checker_, next, excluded_).match(*alternative, value.as(split.no));
          split = {checker_.flow_.isReachable ? types_.join(split.yes, each.yes) : split.yes, each.no};
          checker_.exit(matched, checker_.none());
          return Operand{};
        });
      }
      if (split.no.isNever()) checker_.terminate(ir::Form::Unreachable);
      checker_.exit(mismatch_, checker_.none());
      return Operand{};
    });
    return split;
  }

  Split matchSequence(const Pattern& pattern, const Operand& value) {
    const Split split = requireInstance(value, "_MatchedSequence");
    const Operand sequence = value.as(split.yes);
    const std::int64_t count = std::ssize(pattern.parts);
    const std::int64_t star =
        std::ranges::find(pattern.parts, PatternKind::Star, &Pattern::form) - pattern.parts.begin();
    const Operand length = checker_.callIntrinsic("len", {sequence});
    require(checker_.truthOf(checker_.compare(star < count ? lang::CompareOp::GreaterEqual : lang::CompareOp::Equal,
                                              length, checker_.integer(star < count ? count - 1 : count))));
    if (!checker_.flow_.isReachable) return {{}, value.type};

    std::vector<std::pair<std::int64_t, Type>> refutable;
    for (std::int64_t index = 0; index < count; ++index) {
      const Pattern& part = *pattern.parts[index];
      if (!part.name && (index == star || (part.form == PatternKind::Capture && part.parts.empty()))) continue;
      const std::int64_t position = index < star ? index : index - count;
      const Operand item = index == star ? checker_.callLibrary("_middle", {sequence, checker_.integer(index),
                                                                            checker_.integer(count - 1 - index)})
                                         : checker_.method("__getitem__", {sequence, checker_.integer(position)});
      if (const Type rest = matchPart(part, item); !rest.isNever()) refutable.emplace_back(position, rest);
    }
    const Atom* tuple = checker_.isPlainTuple(sequence, "__len__") ? split.yes.fixedTuple() : nullptr;
    if (!tuple || refutable.size() > 1 || !checker_.flow_.isReachable) return partly(split);
    if (refutable.empty()) return split;
    // Only one item can have failed, as in `case (None, y)`, so later cases know more of that item.
    Atom narrower = *tuple;
    const auto [position, rest] = refutable.front();
    narrower.items[position < 0 ? position + std::ssize(narrower.items) : position] = rest;
    narrower.isDoubtful = narrower.isDoubtful || rest.isDoubtful() || rest.is(Tag::Bool) || rest.is(Tag::Instance);
    return {split.yes, types_.join(split.no, types_.of(narrower))};
  }

  Split matchMapping(const Pattern& pattern, const Operand& value) {
    const Split split = requireInstance(value, "Mapping");
    const Operand mapping = value.as(split.yes);
    Operands keys;
    for (const Pattern* entry : pattern.parts) {
      const Operand& key = keys.emplace_back(checker_.check(*entry->value));
      require(checker_.compare(lang::CompareOp::In, key, mapping));
      matchPart(*entry->parts.front(), checker_.method("__getitem__", {mapping, key}));
    }
    if (pattern.name)
      checker_.assign(*pattern.name, checker_.callLibrary("_without_keys", {mapping, checker_.makeTuple(keys)}));
    return pattern.parts.empty() ? split : partly(split);
  }

  std::vector<std::string> positionalNames(const Class& type) {
    const Symbol* listed = checker_.modules_.member(type, "__match_args__");
    if (listed && listed->binding)
      return stringsIn(listed->binding->cast<lang::Assign>().value).value_or(std::vector<std::string>());
    std::vector<std::string> names;
    for (const rt::Value& name :
         listed && listed->constant.is(Tag::Tuple) ? rt::itemsOf(listed->constant) : std::vector<rt::Value>())
      names.emplace_back(rt::textOf(name));
    return names;
  }

  Split matchClass(const Pattern& pattern, const Operand& value) {
    const Operand named = checker_.check(*pattern.value);
    const Split split = requireInstance(value, named);
    const Operand object = value.as(split.yes);
    const Class* type = named.type.is(Tag::Class) && named.type.single() ? named.type.single()->type : nullptr;
    const std::vector<std::string> names = type ? positionalNames(*type) : std::vector<std::string>();
    const bool matchesItself = type && names.empty() && (type->wrapped || type->tag != Tag::Instance);
    bool isRefutable = false;
    for (std::size_t index = 0; index < pattern.parts.size(); ++index) {
      const Pattern& part = *pattern.parts[index];
      const At at(checker_, part);
      const bool isKeyed = part.form == PatternKind::Keyed;
      Operand held = object;
      if (isKeyed || index < names.size()) {
        held = checker_.perform({Verb::Get, isKeyed ? part.value->cast<lang::Name>().id : names[index]}, {object});
      } else if (!matchesItself || index > 0) {
        held = named.type.isError() ? named
                                    : checker_.fail(ErrorKind::TypeError, "{}() takes {} positional patterns",
                                                    pattern.value->span.text(), matchesItself ? 1 : names.size());
      }
      isRefutable = !matchPart(isKeyed ? *part.parts.front() : part, held).isNever() || isRefutable;
    }
    return isRefutable || !checker_.flow_.isReachable ? partly(split) : split;
  }

  Checker& checker_;
  Types& types_;
  Target& mismatch_;
  std::set<std::string>& excluded_;
};

void Checker::checkMatch(const lang::Match& statement) {
  Operand subject = check(*statement.subject);
  const bool wasDoubtful = subject.type.isDoubtful();
  // Once a case has assigned to the subject's variable, that no longer names the subject.
  const std::optional<Path> path = pathOf(*statement.subject);
  const auto writes = [&] { return path && isTracked(*path) ? writeCounts_[path->root->index] : 0; };
  bool isStillNamed = true;
  std::set<std::string> excluded;
  block([&](Target& end) {
    for (const lang::Case* each : statement.cases) {
      if (!flow_.isReachable) break;
      Type rest = subject.type;
      block([&](Target& next) {
        const int writesBefore = writes();
        std::set<std::string> unless = each->guard ? excluded : std::set<std::string>();
        Matcher matcher(*this, next, each->guard ? unless : excluded);
        const Split split = matcher.match(*each->pattern, subject);
        if (isStillNamed && writes() == writesBefore && split.yes.hasValues())
          assume(flow_, *statement.subject, split.yes);
        each->guard ? matcher.require(test(*each->guard)) : void(rest = split.no);
        isStillNamed = isStillNamed && writes() == writesBefore;
        checkBody(each->body);
        exit(end, none());
        return Operand{};
      });
      if (!rest.hasValues()) continue;
      subject.type = rest;
      if (isStillNamed) assume(flow_, *statement.subject, rest);
    }
    flow_.isDoubtful = flow_.isDoubtful || (subject.type.isDoubtful() && !wasDoubtful) || subject.type.isAny();
    return none();
  });
}

}  // namespace taper::frontend
