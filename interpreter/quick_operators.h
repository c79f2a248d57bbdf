// The usual case of each instruction that has one, for steps.cpp. Each returns false, having done nothing, in any
// other. They also note the doubts that native code goes by.
#pragma once

#include <cmath>

#include "interpreter/generator.h"
#include "runtime/dict.h"
#include "runtime/lending.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::interpreter {

// Copies a value over one that holds no object, field by field, as the processor can forward no wider load.
[[gnu::always_inline]] inline void place(rt::Value& to, const rt::Value& from, bool retains = true) {
  if (retains && from.isObject()) rt::retain(from.object());
  new (&to) rt::Value(rt::Value::adopt(from.tag(), from.bits()));
}

// A constant's place is its address. A register's is its offset with the top bit set, which the bias of the frame's
// address cancels. So reading an operand takes no branch.
struct Operands {
  rt::Value& at(Step::Place where) const { return *std::bit_cast<rt::Value*>(where + (registers & (where >> 63U))); }
  const rt::Value& a() const { return at(step.a); }
  const rt::Value& b() const { return at(step.b); }
  const rt::Value& c() const { return at(step.c); }
  rt::Value& result() const { return *std::bit_cast<rt::Value*>(step.result + registers); }
  std::span<const Step::Place> places() const { return {step.places, step.count}; }

  // Only a copy may find an object in its result.
  bool give(rt::Value value) const { return new (&result()) rt::Value(std::move(value)), true; }
  bool give(bool value) const { return give(rt::Value::ofBool(value)); }
  bool give(std::int64_t value) const { return give(rt::Value::ofInt(value)); }
  bool give(double value) const { return give(rt::Value::ofFloat(value)); }
  bool giveNone() const { return give(rt::Value::none()); }

  bool admits(rt::Tag tag) const { return (step.tags >> static_cast<unsigned>(tag) & 1U) != 0; }
  bool load(const rt::Value& value) const { return admits(value.tag()) && (place(result(), value), true); }

  void doubt(Doubt doubt) const { step.instruction->doubts |= doubt; }
  bool giveUp() const { return doubt(kUnusual), false; }

  // Whether an index is in range, once a negative one has been counted from the end.
  bool locate(std::int64_t& index, std::int64_t length) const {
    if (static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(length)) [[likely]]
      return true;
    if (index >= 0) return false;
    doubt(kNegative);
    return (index += length) >= 0;
  }

  void store(rt::Value& target, const rt::Value& value) const {
    const rt::Value old = rt::Value::adopt(target.tag(), target.bits());
    if (old.isObject()) doubt(kOverwrites);
    place(target, value);
  }

  const Step& step;
  std::uintptr_t registers;
};

namespace quick {

using Int = std::int64_t;
using rt::Value;

inline bool copyScalar(Operands x) { return place(x.result(), x.a(), false), true; }
inline bool copy(Operands x) { return x.result() = x.a(), true; }
inline bool take(Operands x) { return x.result() = std::move(x.at(x.step.a)), true; }
inline bool releaseOne(Operands x) { return x.at(x.step.a).clear(), true; }
inline bool isA(Operands x) { return x.give(x.admits(x.a().tag())); }
inline bool cast(Operands x) { return x.admits(x.a().tag()); }
inline bool same(Operands x) { return x.give(x.a().isSame(x.b())); }
inline bool keep(Operands x) { return x.giveNone(); }
inline bool resume(Operands x) { return x.give(x.a().as<Generator>().resume()); }
inline bool getGlobal(Operands x) { return x.load(*static_cast<const Value*>(x.step.detail)); }
inline bool setGlobal(Operands x) { return x.store(*static_cast<Value*>(x.step.detail), x.a()), true; }

inline bool release(Operands x) {
  for (const Step::Place each : x.places()) x.at(each).clear();
  return true;
}

// Unlike the rest, false means that it has raised.
[[gnu::noinline]] inline bool callKernel(Operands x) {
  x.give(Value());
  return rt::lend(
      x.places(), [&](Step::Place each) -> const Value& { return x.at(each); },
      [&](std::span<const Value> operands) { return x.step.instruction->node->op->run(operands, x.result()); });
}

template <typename Function>
bool onInts(Operands x) {
  return x.give(Function()(x.a().asInt(), x.b().asInt()));
}

template <typename Function>
bool onFloats(Operands x) {
  return x.give(Function()(x.a().asFloat(), x.b().asFloat()));
}

inline bool addInts(Operands x) {
  Int sum = 0;
  return !__builtin_add_overflow(x.a().asInt(), x.b().asInt(), &sum) && x.give(sum);
}

inline bool subtractInts(Operands x) {
  Int difference = 0;
  return !__builtin_sub_overflow(x.a().asInt(), x.b().asInt(), &difference) && x.give(difference);
}

inline bool multiplyInts(Operands x) {
  Int product = 0;
  return !__builtin_mul_overflow(x.a().asInt(), x.b().asInt(), &product) && x.give(product);
}

template <bool GivesRest>
bool divideInts(Operands x) {
  const Int a = x.a().asInt();
  const Int b = x.b().asInt();
  if (b <= 0) return x.doubt(kNegative), false;
  const Int rest = a % b;
  return x.give(GivesRest ? rest + (rest < 0 ? b : 0) : a / b - (rest < 0 ? 1 : 0));
}

inline bool shiftLeft(Operands x) {
  const Int shifted = x.a().asInt() << (x.b().bits() & 63U);
  return x.b().bits() < 64 && shifted >> x.b().bits() == x.a().asInt() && x.give(shifted);
}

inline bool shiftRight(Operands x) { return x.b().bits() < 64 && x.give(x.a().asInt() >> x.b().bits()); }
inline bool advance(Operands x) { return x.give(static_cast<Int>(x.a().bits() + x.b().bits() * x.c().bits())); }
inline bool toFloat(Operands x) { return x.give(static_cast<double>(x.a().asInt())); }
inline bool invert(Operands x) { return x.give(!x.a().asBool()); }
inline bool negate(Operands x) { return x.give(-x.a().asFloat()); }
inline bool divideFloats(Operands x) { return x.b().asFloat() != 0 && x.give(x.a().asFloat() / x.b().asFloat()); }

inline bool real(Operands x) {
  const double result = x.step.instruction->node->op->real(x.a().asFloat());
  return std::isfinite(result) ? x.give(result) : x.giveUp();
}

inline bool listLength(Operands x) { return x.give(x.a().as<rt::List>().size()); }

inline bool listGet(Operands x) {
  auto& list = x.a().as<rt::List>();
  Int index = x.b().asInt();
  if (!x.locate(index, list.size())) return false;
  if (list.kind() == rt::List::kTagged) return x.load(list.taggedItems()[index]);
  return x.admits(list.kind()) && x.give(list.at(index));
}

inline bool listSet(Operands x) {
  auto& list = x.a().as<rt::List>();
  Int index = x.b().asInt();
  if (!x.locate(index, list.size())) return false;
  if (list.kind() == rt::List::kTagged) {
    if (!x.c().isObject()) x.doubt(kUnusual);
    list.noteStore(x.c());
    x.store(list.taggedItems()[index], x.c());
  } else {
    list.set(index, x.c());
  }
  return x.giveNone();
}

inline bool listAppend(Operands x) { return x.a().as<rt::List>().append(x.b()), x.giveNone(); }

inline bool tupleNew(Operands x) {
  rt::Ref<rt::Tuple> tuple = rt::Tuple::allocate(x.step.count);
  for (Value* item = tuple->items().data(); const Step::Place each : x.places()) place(*item++, x.at(each));
  return x.give(std::move(tuple));
}

inline bool tupleLength(Operands x) { return x.give(static_cast<Int>(x.a().as<rt::Tuple>().size)); }

inline bool loadAt(Operands x, std::span<const Value> items) {
  Int index = x.b().asInt();
  return x.locate(index, std::ssize(items)) && x.load(items[index]);
}

inline bool tupleGet(Operands x) { return loadAt(x, x.a().as<rt::Tuple>().items()); }
inline bool instanceGet(Operands x) { return loadAt(x, x.a().as<rt::Instance>().slots()); }
inline bool functionCapture(Operands x) { return loadAt(x, x.a().as<rt::Function>().captures()); }
inline bool instanceNew(Operands x) { return x.give(rt::Instance::make(x.a().as<rt::Class>())); }

inline bool instanceSet(Operands x) {
  auto& self = x.a().as<rt::Instance>();
  if (x.b().bits() >= self.slotCount) return false;
  self.noteStore(x.c());
  x.store(self.slots()[x.b().bits()], x.c());
  return x.giveNone();
}

inline bool cellGet(Operands x) { return x.load(x.a().as<rt::Cell>().value); }

inline bool cellSet(Operands x) {
  x.a().as<rt::Cell>().noteStore(x.b());
  x.store(x.a().as<rt::Cell>().value, x.b());
  return x.giveNone();
}

inline bool strLength(Operands x) { return x.give(x.a().as<rt::Str>().length()); }
inline bool strByteLength(Operands x) { return x.give(std::ssize(rt::textOf(x.a()))); }
inline bool strConcat(Operands x) { return x.give(rt::Str::concatenate(x.a().as<rt::Str>(), x.b().as<rt::Str>())); }
inline bool strAppend(Operands x) { return x.give(x.a().as<rt::Str>().append(x.b().as<rt::Str>())); }

inline bool strEqual(Operands x) {
  const auto& a = x.a().as<rt::Str>();
  const auto& b = x.b().as<rt::Str>();
  return x.give(&a == &b || (a.view().size() != 1 && a.equals(b)));
}

inline bool matches(Operands x) {
  const rt::Tag tag = x.a().tag();
  if (tag != x.b().tag()) return false;
  return tag == rt::Tag::Str ? strEqual(x) : tag == rt::Tag::Int && same(x);
}

template <bool IsByByte>
bool character(Operands x) {
  const auto& text = x.a().as<rt::Str>();
  Int index = x.b().asInt();
  if (!x.locate(index, std::ssize(text.view()))) return false;
  if (IsByByte ? (text.view()[index] & 0x80) != 0 : !text.isAscii()) return x.giveUp();
  return x.give(rt::Ref<rt::Str>::adopt(&rt::Str::character(text.view()[index])));
}

inline bool nextByte(Operands x) {
  const std::string_view text = rt::textOf(x.a());
  return x.b().bits() < text.size() &&
         x.give(x.b().asInt() + static_cast<Int>(rt::widthOfCodePoint(text[x.b().bits()])));
}

inline bool tableLength(Operands x) { return x.give(x.a().as<rt::Dict>().size()); }

inline bool tableContains(Operands x) {
  const rt::Dict::Entry* entry = x.a().as<rt::Dict>().probe(x.b());
  return entry == rt::Dict::undecided() ? x.giveUp() : x.give(entry != nullptr);
}

inline bool dictGet(Operands x) {
  const rt::Dict::Entry* entry = x.a().as<rt::Dict>().probe(x.b());
  return entry == rt::Dict::undecided() ? x.giveUp() : entry && x.load(entry->value);
}

inline bool dictSet(Operands x) {
  auto& table = x.a().as<rt::Dict>();
  rt::Dict::Entry* entry = table.probe(x.b());
  if (entry == rt::Dict::undecided()) return x.giveUp();
  entry ? (table.noteStore(x.c()), x.store(entry->value, x.c())) : table.add(x.b(), x.c());
  return x.giveNone();
}

}  // namespace quick
}  // namespace taper::interpreter
