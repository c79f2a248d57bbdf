#include "runtime/compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {
namespace {

// Raises for a value that only stands for another, whose identity is not known.
void inspect(const Value& value) {
  if (value.is(Tag::Tensor)) value.as<Tensor>().address();
  if (value.is(Tag::Native)) value.as<Extension>().inspect();
}

std::partial_ordering compareIntWithFloat(std::int64_t left, double right) {
  if (!(std::abs(right) < 0x1p63) && right != -0x1p63) return 0.0 <=> right;
  const auto whole = static_cast<std::int64_t>(right);
  return left != whole ? std::partial_ordering(left <=> whole) : 0.0 <=> right - static_cast<double>(whole);
}

bool satisfies(std::partial_ordering order, Ordering ordering) {
  return std::array{order < 0, order <= 0, order > 0, order >= 0}[static_cast<std::size_t>(ordering)];
}

// The number in a one-element tensor, which is what comparing it and taking the truth of the result comes to.
Value unwrapped(const Value& value) { return value.is(Tag::Tensor) ? item(value.as<Tensor>()) : value; }

bool isTensorComparison(const Value& left, const Value& right) {
  const auto numeric = [](const Value& value) { return value.isNumber() || value.is(Tag::Tensor); };
  return (left.is(Tag::Tensor) || right.is(Tag::Tensor)) && numeric(left) && numeric(right);
}

std::optional<bool> askInstance(SpecialMethod method, const Value& self, const Value& other) {
  const std::optional<Value> answer = callSpecial(method, {self, other});
  if (!answer || answer->is(Tag::NotImplemented)) return std::nullopt;
  const Value truth = unwrapped(*answer);
  return truth.is(Tag::Float) ? truth.asFloat() != 0 : truth.bits() != 0;
}

bool isPlainTuple(const Value& value) { return value.is(Tag::Tuple) && !value.as<Tuple>().type; }

bool wraps(const Value& value) { return &underlying(value) != &value; }

std::int64_t lengthOf(const Value& sequence) {
  return sequence.is(Tag::List) ? sequence.as<List>().size() : std::ssize(sequence.as<Tuple>().items());
}

Value itemOf(const Value& sequence, std::int64_t index) {
  return sequence.is(Tag::List) ? sequence.as<List>().at(index) : sequence.as<Tuple>().items()[index];
}

std::int64_t commonPrefix(const Value& left, const Value& right) {
  std::int64_t index = 0;
  while (index < std::min(lengthOf(left), lengthOf(right)) && sameOrEqual(itemOf(left, index), itemOf(right, index)))
    ++index;
  return index;
}

bool isSubset(const Dict& part, const Dict& whole) {
  for (std::size_t index = 0; index < part.entries().size(); ++index) {
    const Dict::Entry entry = part.entries()[index];
    if (!entry.key.isBound()) continue;
    const Value found = whole.find(entry.key);
    if (!found.isBound() || !sameOrEqual(entry.value, found)) return false;
  }
  return true;
}

std::size_t withSign(std::uint64_t magnitude, bool negative) {
  if (!negative) return magnitude;
  return 0 - (magnitude == 1 ? 2 : magnitude);
}

// A number's value modulo 2^61 - 1, where doubling is a rotation.
std::size_t hashFloat(double value) {
  if (!std::isfinite(value)) return withSign(std::isnan(value) ? 0 : 314159, value < 0);
  int exponent = 0;
  const auto mantissa = static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), 53));
  const int turn = ((exponent - 53) % 61 + 61) % 61;
  return withSign(((mantissa << turn) & kHashModulus) | mantissa >> (61 - turn), value < 0);
}

// The rounds of xxHash64, as in CPython, because programs derive seeds from such hashes.
[[gnu::always_inline]] inline std::size_t hashTuple(Tuple& tuple, std::size_t (*hashItem)(const Value&)) {
  constexpr std::size_t kPrime1 = 0x9E3779B185EBCA87;
  constexpr std::size_t kPrime2 = 0xC2B2AE3D27D4EB4F;
  constexpr std::size_t kPrime5 = 0x27D4EB2F165667C5;
  std::size_t hash = kPrime5;
  for (const Value& item : tuple.items())
    hash = std::rotl(hash + (item.is(Tag::Int) ? hashInt(item.asInt()) : hashItem(item)) * kPrime2, 31) * kPrime1;
  return hash + (tuple.size ^ kPrime5 ^ 3527539);
}

}  // namespace

std::size_t hashPlain(const Value& value) {
  if (value.is(Tag::Int)) return hashInt(value.asInt());
  if (value.is(Tag::Str)) return value.as<Str>().hash();
  return value.is(Tag::Tuple) ? hashTuple(value.as<Tuple>(), hashPlain) : hashAsBuiltin(value);
}

std::partial_ordering compareNumbers(const Value& left, const Value& right) {
  if (left.isIntegral() && right.isIntegral()) return left.asInt() <=> right.asInt();
  if (left.isIntegral()) return compareIntWithFloat(left.asInt(), right.asFloat());
  if (right.isIntegral()) return 0 <=> compareIntWithFloat(right.asInt(), left.asFloat());
  return left.asFloat() <=> right.asFloat();
}

bool equal(const Value& left, const Value& right) {
  if (left.isNumber() && right.isNumber()) return compareNumbers(left, right) == 0;
  if (left.is(Tag::Str) && right.is(Tag::Str)) return left.as<Str>().equals(right.as<Str>());
  inspect(left);
  inspect(right);
  if (isTensorComparison(left, right)) return equal(unwrapped(left), unwrapped(right));
  if (const auto answer = askInstance(SpecialMethod::Equal, left, right)) return *answer;
  if (const auto answer = askInstance(SpecialMethod::Equal, right, left)) return *answer;
  return wraps(left) || wraps(right) ? equal(underlying(left), underlying(right)) : equalAsBuiltins(left, right);
}

bool equalAsBuiltins(const Value& left, const Value& right) {
  if (isBinary(left) && isBinary(right)) return left.as<Bytes>().data == right.as<Bytes>().data;
  if (left.tag() != right.tag()) return false;
  const NestingGuard guard;
  switch (left.tag()) {
    case Tag::Tuple:
    case Tag::List: return lengthOf(left) == lengthOf(right) && commonPrefix(left, right) == lengthOf(left);
    case Tag::Dict:
    case Tag::Set:
      return left.as<Dict>().size() == right.as<Dict>().size() && isSubset(left.as<Dict>(), right.as<Dict>());
    case Tag::Function:
      if (!left.as<Function>().isMethod || left.as<Function>().id != right.as<Function>().id) return left.isSame(right);
      inspect(left.as<Function>().captures().front());
      inspect(right.as<Function>().captures().front());
      return left.as<Function>().captures().front().isSame(right.as<Function>().captures().front());
    default: return left.isSame(right);
  }
}

bool ordered(const Value& left, Ordering ordering, const Value& right) {
  if (left.isNumber() && right.isNumber()) return satisfies(compareNumbers(left, right), ordering);
  if (left.is(Tag::Str) && right.is(Tag::Str)) return satisfies(textOf(left) <=> textOf(right), ordering);
  if (isPlainTuple(left) && isPlainTuple(right)) return orderedAsBuiltins(left, ordering, right);
  if (isTensorComparison(left, right)) return ordered(unwrapped(left), ordering, unwrapped(right));
  const auto index = static_cast<unsigned>(ordering);
  const auto method = [](unsigned offset) {
    return SpecialMethod(static_cast<unsigned>(SpecialMethod::Less) + offset);
  };
  if (const auto answer = askInstance(method(index), left, right)) return *answer;
  if (const auto answer = askInstance(method(index ^ 2U), right, left)) return *answer;
  if (wraps(left) || wraps(right)) return ordered(underlying(left), ordering, underlying(right));
  return orderedAsBuiltins(left, ordering, right);
}

bool orderedAsBuiltins(const Value& left, Ordering ordering, const Value& right) {
  // Heaps and sorts compare many tuples whose first numbers differ.
  if (left.is(Tag::Tuple) && right.is(Tag::Tuple) && left.as<Tuple>().size > 0 && right.as<Tuple>().size > 0) {
    const Value& a = left.as<Tuple>().items().front();
    const Value& b = right.as<Tuple>().items().front();
    if (a.isNumber() && b.isNumber() && !a.isSame(b)) {
      if (const std::partial_ordering order = compareNumbers(a, b); order != 0) return satisfies(order, ordering);
    }
  }
  if (isBinary(left) && isBinary(right)) return satisfies(left.as<Bytes>().data <=> right.as<Bytes>().data, ordering);
  if (left.tag() == right.tag() && (left.is(Tag::Tuple) || left.is(Tag::List))) {
    const NestingGuard guard;
    const std::int64_t index = commonPrefix(left, right);
    if (index < std::min(lengthOf(left), lengthOf(right)))
      return ordered(itemOf(left, index), ordering, itemOf(right, index));
    return satisfies(lengthOf(left) <=> lengthOf(right), ordering);
  }
  if (left.is(Tag::Set) && right.is(Tag::Set)) {
    const Dict& first = left.as<Dict>();
    const Dict& second = right.as<Dict>();
    return satisfies(first.size() <=> second.size(), ordering) &&
           (first.size() < second.size() ? isSubset(first, second) : isSubset(second, first));
  }
  raise(ErrorKind::TypeError, "'{}' not supported between instances of '{}' and '{}'",
        std::array{"<", "<=", ">", ">="}[static_cast<std::size_t>(ordering)], typeName(left), typeName(right));
}

std::size_t hashOf(const Value& value) {
  if (!value.is(Tag::Instance) && !value.is(Tag::Tuple)) return hashAsBuiltin(value);
  if (const auto hash = callSpecial(SpecialMethod::Hash, {value})) {
    if (!hash->isIntegral()) raise(ErrorKind::TypeError, "__hash__ method should return an integer");
    return hash->bits();
  }
  return hashAsBuiltin(underlying(value));
}

std::size_t hashAsBuiltin(const Value& value) {
  switch (value.tag()) {
    case Tag::Bool:
    case Tag::Int: return hashInt(value.asInt());
    case Tag::Float: return hashFloat(value.asFloat());
    case Tag::Str: return value.as<Str>().hash();
    case Tag::Tuple: {
      const NestingGuard guard;
      return hashTuple(value.as<Tuple>(), hashOf);
    }
    case Tag::Bytes: return std::hash<std::string>()(value.as<Bytes>().data);
    case Tag::ByteArray:
    case Tag::List:
    case Tag::Dict:
    case Tag::Set: break;
    case Tag::Function:
      if (!value.as<Function>().isMethod) return value.bits();
      inspect(value.as<Function>().captures().front());
      return value.as<Function>().captures().front().bits() + value.as<Function>().id;
    default: inspect(value); return value.bits();
  }
  raise(ErrorKind::TypeError, "unhashable type: '{}'", typeName(value));
}

}  // namespace taper::rt
