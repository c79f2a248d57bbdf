// What a test shows of the expression that it tests. A function's own variable takes the narrower type. Anything else
// may be changed by a call, so it keeps its type and what the test excluded becomes doubtful.
#include "frontend/checker.h"
#include "runtime/repr.h"

namespace taper::frontend {
namespace {

constexpr std::size_t kLongestPath = 400;  // In bytes. Each of its prefixes is a path too.
constexpr std::size_t kMostExcluded = 256;

// Aliases have one key.
std::string enumKey(const Class& type, std::string_view name) {
  const auto bindingOf = [&](std::string_view member) { return type.members.find(member)->second.binding; };
  const lang::Expr* value = bindingOf(name)->cast<lang::Assign>().value;
  while (value->as<lang::Name>() && value->span.text() != name && type.hasEnumMember(value->span.text()) &&
         bindingOf(value->span.text())->span.end < value->span.begin) {
    name = value->span.text();
    value = bindingOf(name)->cast<lang::Assign>().value;
  }
  return fmt::format("{}.{}", type.name,
                     value->as<lang::Literal>() && value->span != type.node->span ? value->span.text() : name);
}

}  // namespace

using rt::Tag;

std::optional<Path> Checker::pathOf(const lang::Expr& expression) {
  if (const auto* walrus = expression.as<lang::Walrus>()) return pathOf(*walrus->target);
  if (const auto* name = expression.as<lang::Name>()) {
    const Variable* variable = variableOf(*name, name->id);
    return variable ? std::optional(Path{variable}) : std::nullopt;
  }
  const auto* access = expression.as<lang::Attribute>();
  const auto* subscript = expression.as<lang::Subscript>();
  if (isLibrary_ || (!access && !subscript) || expression.span.text().size() > kLongestPath) return std::nullopt;
  const lang::Expr& object = access ? *access->object : *subscript->object;
  const std::string step = access ? "." + access->name : fmt::format(".[{}]", subscript->index->span.text());
  // What hangs from a class or module has no variable for a root.
  Path path = pathOf(object).value_or(Path{nullptr, std::string(object.span.text())});
  path.attributes += step;
  return path;
}

bool Checker::isTracked(const Path& path) const { return path.attributes.empty() && isTracked(*path.root); }

void Checker::assume(Flow& flow, const lang::Expr& subject, Type type) {
  const std::optional<Path> path = flow.isReachable ? pathOf(subject) : std::nullopt;
  if (!path) return;
  if (isTracked(*path)) return flow.set(path->root->index, type);
  if (isLibrary_) return;
  const Fact* old = flow.factOf(*path);
  flow.learn({*path, type, old ? old->excluded : std::set<std::string>()});
}

void Checker::noteAssignment(const lang::Expr& target, Type type) {
  const std::optional<Path> path = isLibrary_ || !flow_.isReachable ? std::nullopt : pathOf(target);
  if (!path) return;
  flow_.forget(*path);
  if (!isTracked(*path) && type.hasValues() && !type.isAny()) flow_.learn({*path, type});
}

Type Checker::applyFacts(const lang::Expr& expression, Type type) {
  const std::optional<Path> path = flow_.hasFacts() && !type.isAny() ? pathOf(expression) : std::nullopt;
  const Fact* fact = path ? flow_.factOf(*path) : nullptr;
  if (!fact || fact->type.isAny()) return type;
  // An assigned int may have become a float.
  const auto isExcluded = [&](const Atom& atom) {
    return std::ranges::none_of(fact->type.atoms(),
                                [&](const Atom& known) { return isSameVariant(atom, known) && !known.isDoubtful; });
  };
  return types_.doubt(type, isExcluded);
}

Checker::Test Checker::narrow(const lang::Expr& subject, const Operand& truth, Type whenTrue, Type whenFalse) {
  Test outcome = plainTest(truth);
  if (!truth.type.hasValues()) return outcome;
  outcome.whenTrue.isReachable = outcome.whenTrue.isReachable && !whenTrue.isNever();
  outcome.whenFalse.isReachable = outcome.whenFalse.isReachable && !whenFalse.isNever();
  if (whenTrue != whenFalse) outcome.speculate();
  assume(outcome.whenTrue, subject, whenTrue);
  assume(outcome.whenFalse, subject, whenFalse);
  return outcome;
}

// Notes that the subject differs from each of the alternatives. Once an enum, a bool or a Literal has none left, its
// atom is doubtful: only a value outside its declared type can come this way.
// Counting stops at kMostExcluded, and the rest are then taken as covered.
Type Checker::exclude(std::set<std::string>& excluded, const Operand& subject,
                      std::span<const lang::Expr* const> alternatives) {
  const bool isListed = subject.declared && !subject.declared->literals.empty();
  for (const lang::Expr* alternative : alternatives) {
    if (excluded.size() >= kMostExcluded) break;
    if (const std::optional<rt::Value> literal = modules_.constantOf(*module_, *alternative);
        literal && (isListed || literal->is(Tag::Bool)))
      excluded.insert(rt::repr(*literal));
    const auto* access = alternative->as<lang::Attribute>();
    for (const Atom& atom : access ? subject.type.atoms() : std::span<const Atom>()) {
      if (atom.tag == Tag::Instance && atom.type->hasEnumMember(access->name))
        excluded.insert(enumKey(*atom.type, access->name));
    }
  }
  const bool isSpent = excluded.size() >= kMostExcluded;
  const auto isExcluded = [&](const std::string& key) { return excluded.contains(key); };
  return types_.doubt(subject.type, [&](const Atom& atom) {
    if (atom.tag == Tag::Bool) return isExcluded("True") && isExcluded("False");
    if (atom.tag == Tag::Instance && atom.type->isEnum)
      return isSpent || std::ranges::all_of(atom.type->enumMembers, [&](const std::string& name) {
               return isExcluded(enumKey(*atom.type, name));
             });
    return atom.tag != Tag::None && isListed &&
           (isSpent || std::ranges::all_of(subject.declared->literals, isExcluded));
  });
}

void Checker::excludeFrom(Flow& flow, const lang::Expr& expression, const Operand& subject,
                          std::span<const lang::Expr* const> alternatives) {
  const std::optional<Path> path =
      isLibrary_ || !flow.isReachable || subject.type.isAny() ? std::nullopt : pathOf(expression);
  if (!path) return;
  Fact fact = flow.factOf(*path) ? *flow.factOf(*path) : Fact{*path, types_.any()};
  const Type left = exclude(fact.excluded, subject, alternatives);
  flow.learn(std::move(fact));
  if (left == subject.type) return;
  assume(flow, expression, left);
  flow.isDoubtful = flow.isDoubtful || left.isDoubtful();
}

}  // namespace taper::frontend
