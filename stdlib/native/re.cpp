// Regular expressions. An operand of type T is the subject, a str or bytes, and texts in the result are of its kind.
#include "ir/bind.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/sequences.h"
#include "stdlib/native/bindings.h"
#include "stdlib/native/regex/pattern.h"
#include "stdlib/native/regex/replacement.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::stdlib {
namespace {

using ir::Int;
using regex::Anchoring;
using regex::contentsOf;
using regex::Pattern;
using regex::Span;
using rt::Value;

constexpr ir::Effects kMatches = ir::kRaises | ir::kAllocates;

struct Match : rt::Extension {
  explicit Match(const Pattern& pattern) : groups(pattern.syntax().groupCount() + 1) {}

  const Span& group(Int number) const {
    if (number < 0 || number >= std::ssize(groups)) rt::raise(rt::ErrorKind::IndexError, "no such group");
    return groups[number];
  }

  std::vector<Span> groups;
};

template <typename Attempt>
Value matchOrNone(const Pattern& pattern, Attempt attempt) {
  auto match = rt::Ref<Match>::adopt(new Match(pattern));
  return attempt(match->groups) ? Value(std::move(match)) : Value::none();
}

Value like(const Value& subject, std::string_view text) {
  return subject.is(rt::Tag::Str) ? Value(rt::Str::make(text)) : Value(rt::Bytes::make(std::string(text)));
}

Value part(const Value& subject, std::size_t firstByte, std::size_t endByte) {
  return like(subject, contentsOf(subject).substr(firstByte, endByte - firstByte));
}

Value textOr(const Value& absent, const Value& subject, const Span& group) {
  return group.start < 0 ? absent : part(subject, group.firstByte, group.endByte);
}

// Visits up to `limit` matches, or all if that is zero. Returns how many there were.
template <typename Visit>
Int forEachMatch(Pattern& pattern, const Value& subject, Int start, Int end, Int limit, Visit visit) {
  std::vector<Span> groups(pattern.syntax().groupCount() + 1);
  Int count = 0;
  for (bool found = limit >= 0 && pattern.match(subject, start, end, Anchoring::None, groups); found;
       found = ++count != limit && pattern.matchAfter(subject, groups.front(), end, groups)) {
    visit(std::span<const Span>(groups));
  }
  return count;
}

rt::Ref<rt::List> findAll(Pattern& pattern, const Value& subject, Int start, Int end) {
  rt::Ref<rt::List> found = rt::List::make();
  const Value empty = like(subject, "");
  forEachMatch(pattern, subject, start, end, 0, [&](std::span<const Span> groups) {
    if (groups.size() <= 2) return found->append(textOr(empty, subject, groups.back()));
    std::vector<Value> texts;
    for (const Span& group : groups.subspan(1)) texts.push_back(textOr(empty, subject, group));
    found->append(rt::Tuple::make(texts));
  });
  return found;
}

rt::Ref<rt::List> split(Pattern& pattern, const Value& subject, Int limit) {
  rt::Ref<rt::List> parts = rt::List::make();
  std::size_t done = 0;
  forEachMatch(pattern, subject, 0, INT64_MAX, limit, [&](std::span<const Span> groups) {
    parts->append(part(subject, std::exchange(done, groups[0].endByte), groups[0].firstByte));
    for (const Span& group : groups.subspan(1)) parts->append(textOr(Value::none(), subject, group));
  });
  parts->append(part(subject, done, contentsOf(subject).size()));
  return parts;
}

rt::Ref<rt::Tuple> substitute(Pattern& pattern, const Value& subject, const Value& source, Int limit) {
  const regex::Replacement replacement(source, pattern.syntax());
  const std::string_view text = contentsOf(subject);
  std::string out;
  std::size_t done = 0;
  const Int count = forEachMatch(pattern, subject, 0, INT64_MAX, limit, [&](std::span<const Span> groups) {
    out += text.substr(done, groups[0].firstByte - done);
    replacement.appendTo(out, text, groups);
    done = groups[0].endByte;
  });
  return rt::Tuple::of({count == 0 ? subject : like(subject, out.append(text.substr(done))), Value::ofInt(count)});
}

// Zero if no group took part.
std::size_t lastClosedGroup(const Pattern& pattern, const Match& match) {
  std::size_t last = 0;
  for (const std::size_t number : pattern.syntax().closingOrder) {
    if (match.groups[number].end >= (last == 0 ? 0 : match.groups[last].end)) last = number;
  }
  return last;
}

void addPatternOps(ir::Registry& ops) {
  define(ops, "regex.compile(source: str | bytes, flags: int) -> native", kMatches,
         [](const Value& source, unsigned flags) { return Pattern::compile(source, flags); });
  define(ops, "regex.flags(pattern: native) -> int", ir::kPure,
         [](Pattern& pattern) { return pattern.syntax().flags; });
  define(ops, "regex.group_count(pattern: native) -> int", ir::kPure,
         [](Pattern& pattern) { return pattern.syntax().groupCount(); });
  define(ops, "regex.group_name(pattern: native, number: int) -> str", ir::kRaises,
         [](Pattern& pattern, Int number) { return pattern.syntax().groupNames.at(number); });
  define(ops, "regex.group_number(pattern: native, name: str) -> int", ir::kPure,
         [](Pattern& pattern, std::string_view name) {
           const std::vector<std::string>& names = pattern.syntax().groupNames;
           return name.empty() ? -1 : std::ranges::find(names, name) - names.begin();
         });
  define(ops, "regex.match(pattern: native, subject: T, start: int, end: int, anchoring: int) -> native | None",
         kMatches, [](Pattern& pattern, const Value& subject, Int start, Int end, Anchoring anchoring) {
           return matchOrNone(pattern,
                              [&](auto& groups) { return pattern.match(subject, start, end, anchoring, groups); });
         });
  define(ops, "regex.match_after(pattern: native, subject: T, previous: native, end: int) -> native | None", kMatches,
         [](Pattern& pattern, const Value& subject, Match& previous, Int end) {
           return matchOrNone(
               pattern, [&](auto& groups) { return pattern.matchAfter(subject, previous.groups[0], end, groups); });
         });
  define(
      ops, "regex.find_all(pattern: native, subject: T, start: int, end: int) -> list[Any]", kMatches,
      [](Pattern& pattern, const Value& subject, Int start, Int end) { return findAll(pattern, subject, start, end); });
  define(ops, "regex.split(pattern: native, subject: T, limit: int) -> list[Any]", kMatches,
         [](Pattern& pattern, const Value& subject, Int limit) { return split(pattern, subject, limit); });
  define(ops, "regex.substitute(pattern: native, subject: T, template: str | bytes, limit: int) -> tuple[T, int]",
         ir::kRaises, [](Pattern& pattern, const Value& subject, const Value& source, Int limit) {
           return substitute(pattern, subject, source, limit);
         });
}

void addMatchOps(ir::Registry& ops) {
  define(ops, "regex.start(match: native, number: int) -> int", ir::kRaises,
         [](Match& match, Int number) { return match.group(number).start; });
  define(ops, "regex.end(match: native, number: int) -> int", ir::kRaises,
         [](Match& match, Int number) { return match.group(number).end; });
  define(ops, "regex.text(match: native, subject: T, number: int) -> T | None", ir::kRaises,
         [](Match& match, const Value& subject, Int number) {
           return textOr(Value::none(), subject, match.group(number));
         });
  define(ops, "regex.between(subject: T, before: native | None, after: native | None) -> T", ir::kRaises,
         [](const Value& subject, const Value& before, const Value& after) {
           return part(subject, before.isObject() ? before.as<Match>().groups[0].endByte : 0,
                       after.isObject() ? after.as<Match>().groups[0].firstByte : contentsOf(subject).size());
         });
  define(ops, "regex.last_group(pattern: native, match: native) -> int | None", ir::kPure,
         [](Pattern& pattern, Match& match) {
           const std::size_t number = lastClosedGroup(pattern, match);
           return number == 0 ? Value::none() : Value::ofInt(number);
         });
  define(ops, "regex.last_name(pattern: native, match: native) -> str | None", ir::kPure,
         [](Pattern& pattern, Match& match) {
           const std::string& name = pattern.syntax().groupNames[lastClosedGroup(pattern, match)];
           return name.empty() ? Value::none() : Value(rt::Str::make(name));
         });
  define(ops, "regex.expand(pattern: native, match: native, subject: T, template: str | bytes) -> T", ir::kRaises,
         [](Pattern& pattern, Match& match, const Value& subject, const Value& source) {
           std::string out;
           regex::Replacement(source, pattern.syntax()).appendTo(out, contentsOf(subject), match.groups);
           return like(subject, out);
         });
}

}  // namespace

void addRegexBindings(ir::Registry& ops) {
  addPatternOps(ops);
  addMatchOps(ops);
}

}  // namespace taper::stdlib
