// The objects that give a program its structure: classes, instances, functions, captured variables and generators.
// They hold no methods or code. The front end resolves those, and finds its own description of a class or function
// through the `id` stored here.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/collector.h"
#include "runtime/sequences.h"

namespace taper::rt {

// The methods that native code calls on an instance, as when it prints a list or probes a dictionary.
enum class SpecialMethod : std::uint8_t {
  Repr,
  Str,
  Format,
  DeepCopy,
  Equal,
  Hash,
  Less,
  LessEqual,
  Greater,
  GreaterEqual
};
inline constexpr unsigned kSpecialMethodCount = static_cast<unsigned>(SpecialMethod::GreaterEqual) + 1;
std::string_view methodName(SpecialMethod method);  // "__repr__", "__eq__"...

// What all the classes that one `class` statement makes have in common.
struct ClassLayout {
  bool defines(SpecialMethod method) const { return (specialMethods >> static_cast<unsigned>(method) & 1U) != 0; }

  std::uint32_t id = 0;  // A built-in class's is its tag and `object`'s is 0; the others start at kTagCount.
  std::string name;
  std::string qualifiedName;
  std::string module;
  std::vector<std::string> slots;  // Attribute names by index. The base's come first.
  bool isEnum = false;
  std::uint32_t specialMethods = 0;  // One bit per SpecialMethod, inherited ones included.

  // An instance of a subclass of str, dict and the like keeps a value of that built-in class in a slot.
  std::optional<std::size_t> valueSlot;
  Tag valueTag = Tag::Unbound;
};

// A built-in class is static, and one that is defined at most once belongs to its ir::Module. Both are immortal.
// A `class` statement in a function or loop makes a local class each time, which holds its own class variables.
struct Class : Container, ClassLayout {
  static constexpr Tag kTag = Tag::Class;

  Class() : Container(kTag) { references = kImmortal; }
  static Ref<Class> makeLocal(const ClassLayout& layout, Class& base, std::size_t variableCount);

  bool isLocal() const { return references != kImmortal; }
  bool derivesFrom(const Class& other) const;

  Class* base = nullptr;
  std::vector<Value> variables;  // Of a local class. One more, at the end, keeps its base alive.
};

Class& objectClass();
Class& builtinClass(Tag tag);
Class& classOf(const Value& value);
inline const std::string& typeName(const Value& value) { return classOf(value).name; }

// The slots that every exception starts with.
enum ExceptionSlot : std::uint8_t {
  kArgsSlot,
  kCauseSlot,
  kContextSlot,
  kSuppressContextSlot,
  kTracebackSlot,
  kNotesSlot
};

// Its slots follow it in memory and start Unbound.
struct Instance : Container {
  static constexpr Tag kTag = Tag::Instance;

  static Ref<Instance> make(Class& type);
  ~Instance() { release(type); }

  std::span<Value> slots() { return {reinterpret_cast<Value*>(this + 1), slotCount}; }
  void set(std::size_t slot, Value value) {
    noteStore(value);
    slots()[slot] = std::move(value);
  }

  std::uint32_t slotCount;
  Class* type;

 private:
  explicit Instance(Class& of);
};

// The built-in value that an instance of a subclass stands for, or else the value.
inline const Value& underlying(const Value& value) {
  const std::optional<std::size_t> slot = value.is(Tag::Instance) ? value.as<Instance>().type->valueSlot : std::nullopt;
  return slot ? value.as<Instance>().slots()[*slot] : value;
}

// A function, closure, bound method or module as a value. Its captures follow it in memory.
struct Function : Object {
  static constexpr Tag kTag = Tag::Function;

  static Ref<Function> make(std::uint32_t id, Value name, std::span<const Value> captures);
  static Ref<Function> bind(std::uint32_t id, Value name, const Value& receiver);
  std::span<Value> captures() { return {reinterpret_cast<Value*>(this + 1), captureCount}; }

  bool isMethod = false;  // Bound to its one capture. Two are equal if they bind one method to one object.
  std::uint32_t id;
  std::uint32_t captureCount;
  Value name;
  Value documentation;  // Unbound unless `functools.wraps` has replaced the definition's own.

 private:
  Function(std::uint32_t identity, Value text, std::uint32_t count);
};

// A variable that outlives a frame or is shared with inner functions.
struct Cell : Container, InBlocks {
  static constexpr Tag kTag = Tag::Cell;

  static Ref<Cell> make(Value initial);

  Value value;

 private:
  explicit Cell(Value initial) : Container(kTag), value(std::move(initial)) {}
};

// An object that a higher layer defines, such as a generator's frame or a traceback. Allocated with `new`.
struct Extension : Container {
  explicit Extension(Tag kind = Tag::Native) : Container(kind) {}
  virtual ~Extension() = default;

  // Called before the object is compared, hashed or printed. One that only stands for a value raises here.
  virtual void inspect() const {}

  // For `copy.deepcopy`. One whose state can change overrides this.
  virtual Value copy() { return Value::ofObject(*this); }

  // For the collector, which looks only into generators.
  virtual std::span<Value> heldValues() { return {}; }

  // Called when nothing can reach it. One that has script code to run first takes a reference to itself, and says so.
  virtual bool outlivesLastReference() noexcept { return false; }
};

// What an operation on `Any` dispatches on: equal keys get the same code.
struct DispatchKey {
  Tag tag = Tag::Unbound;
  std::uint32_t id = 0;  // Of an instance's class, a tuple's subclass, a class or a function; otherwise 0.

  bool operator==(const DispatchKey&) const = default;
};

inline DispatchKey dispatchKey(const Value& value) {
  switch (value.tag()) {
    case Tag::Instance: return {Tag::Instance, value.as<Instance>().type->id};
    case Tag::Tuple: return {Tag::Tuple, value.as<Tuple>().type ? value.as<Tuple>().type->id : 0};
    case Tag::Class: return {Tag::Class, value.as<Class>().id};
    case Tag::Function: return {Tag::Function, value.as<Function>().id};
    default: return {value.tag(), 0};
  }
}

}  // namespace taper::rt
