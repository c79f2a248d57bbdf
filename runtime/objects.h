// The objects that give a program its structure: classes, instances, functions, captured variables and generators.
// They hold no methods or code. The front end resolves those, and finds its own description of a class or function
// through the `id` stored here.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/value.h"

namespace taper::rt {

// The methods that native code calls on an instance, as when it prints a list or probes a dictionary.
enum class SpecialMethod : std::uint8_t { Repr, Str, Format, Equal, Hash, Less, LessEqual, Greater, GreaterEqual };
inline constexpr unsigned kSpecialMethodCount = static_cast<unsigned>(SpecialMethod::GreaterEqual) + 1;
std::string_view methodName(SpecialMethod method);  // "__repr__", "__eq__"...

// Immortal, and owned by the ir::Module that declares it; built-in classes are static.
struct Class : Object {
  static constexpr Tag kTag = Tag::Class;

  Class() : Object(kTag) { references = kImmortal; }

  bool derivesFrom(const Class& other) const;
  bool defines(SpecialMethod method) const { return (specialMethods >> static_cast<unsigned>(method) & 1U) != 0; }

  std::uint32_t id = 0;  // A built-in class's is its tag and `object`'s is 0; the others start at kTagCount.
  std::string name;
  std::string module;
  const Class* base = nullptr;
  std::vector<std::string> slots;  // Attribute names by index. The base's come first.
  bool isEnum = false;
  std::optional<std::size_t> intSlot;  // Where its instances keep the int that they stand for, as an IntEnum's do.
  std::uint32_t specialMethods = 0;    // One bit per SpecialMethod, inherited ones included.
};

Class& objectClass();
Class& builtinClass(Tag tag);
Class& classOf(const Value& value);
inline const std::string& typeName(const Value& value) { return classOf(value).name; }

// The slots that every exception starts with.
enum ExceptionSlot : std::uint8_t { kArgsSlot, kCauseSlot, kTracebackSlot };

// Its slots follow it in memory and start Unbound.
struct Instance : Object {
  static constexpr Tag kTag = Tag::Instance;

  static Ref<Instance> make(Class& type);
  std::span<Value> slots() { return {reinterpret_cast<Value*>(this + 1), slotCount}; }

  Class* type;
  std::uint32_t slotCount;

 private:
  explicit Instance(Class& of);
};

// The int that a value stands for, or else the value.
inline const Value& unwrapInt(const Value& value) {
  const std::optional<std::size_t> slot = value.is(Tag::Instance) ? value.as<Instance>().type->intSlot : std::nullopt;
  return slot ? value.as<Instance>().slots()[*slot] : value;
}

// A function, closure, bound method or module as a value. Its captures follow it in memory.
struct Function : Object {
  static constexpr Tag kTag = Tag::Function;

  static Ref<Function> make(std::uint32_t id, Value name, std::span<const Value> captures);
  std::span<Value> captures() { return {reinterpret_cast<Value*>(this + 1), captureCount}; }

  std::uint32_t id;
  std::uint32_t captureCount;
  bool isMethod = false;  // Bound to its one capture. Two are equal if they bind one method to one object.
  Value name;

 private:
  Function(std::uint32_t identity, Value text, std::uint32_t count);
};

// A variable that outlives a frame or is shared with inner functions.
struct Cell : Object {
  static constexpr Tag kTag = Tag::Cell;

  static Ref<Cell> make(Value initial);

  Value value;

 private:
  explicit Cell(Value initial) : Object(kTag), value(std::move(initial)) {}
};

// An object that a higher layer defines, such as a generator's frame or a traceback. Allocated with `new`.
struct Extension : Object {
  explicit Extension(Tag kind = Tag::Native) : Object(kind) {}
  virtual ~Extension() = default;

  // Called before the object is compared, hashed or printed. One that only stands for a value raises here.
  virtual void inspect() const {}
};

// What an operation on `Any` dispatches on: equal keys get the same code.
struct DispatchKey {
  Tag tag = Tag::Unbound;
  std::uint32_t id = 0;  // Of an instance's class, a class or a function; otherwise 0.

  bool operator==(const DispatchKey&) const = default;
};

inline DispatchKey dispatchKey(const Value& value) {
  switch (value.tag()) {
    case Tag::Instance: return {Tag::Instance, value.as<Instance>().type->id};
    case Tag::Class: return {Tag::Class, value.as<Class>().id};
    case Tag::Function: return {Tag::Function, value.as<Function>().id};
    default: return {value.tag(), 0};
  }
}

}  // namespace taper::rt
