// A Value is a tag and one word: an unboxed scalar, or an owning pointer to a reference-counted Object.
// Registers, tuple items, attributes and dictionary entries all have this layout, so no layout depends on an
// inferred type. A program instance runs on one thread at a time, which is why the counts are plain integers.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>

namespace taper::rt {

enum class Tag : std::uint8_t {
  Unbound,  // An unassigned variable or attribute, or the end of a generator. Never a script's value.
  None,
  Bool,
  Int,
  Float,
  Ellipsis,
  NotImplemented,
  DType,
  // The rest are Objects.
  Str,
  Bytes,
  ByteArray,
  Tuple,
  List,
  Dict,
  Set,
  Function,
  Class,
  Instance,
  Cell,
  Generator,
  Tensor,
  Native,
};
inline constexpr unsigned kTagCount = static_cast<unsigned>(Tag::Native) + 1;

constexpr bool holdsReferences(Tag tag) { return tag >= Tag::Tuple && tag <= Tag::Generator; }

// The name of a tag in IR text and operator signatures: "None", "int", "list", "Tensor", "dtype", "function"...
std::string_view tagName(Tag tag);

enum class DType : std::uint8_t;

// Where the fields of the objects lie, for native code; see runtime/offsets.h.
struct Offsets;

struct Object {
  static constexpr std::uint32_t kImmortal = UINT32_MAX;

  explicit Object(Tag kind) : tag(kind) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  std::uint32_t references = 1;
  const Tag tag;
  std::uint8_t mark = 0;  // The cycle collector's.
};

// Frees an object that has lost its last reference. Iterative, so a long chain cannot overflow the stack.
void destroy(Object* object) noexcept;

inline void retain(Object* object) noexcept {
  if (object->references != Object::kImmortal) ++object->references;
}

inline void release(Object* object) noexcept {
  if (object->references == Object::kImmortal) return;
  if (--object->references == 0) destroy(object);
}

// An owning pointer to one kind of Object.
template <typename T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T& object) : object_(&object) { retain(object_); }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_) retain(object_);
  }
  Ref(Ref&& other) noexcept : object_(other.leak()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_) release(object_);
  }

  // Takes over the reference that a new object starts with.
  static Ref adopt(T* object) {
    Ref result;
    result.object_ = object;
    return result;
  }

  T* leak() { return std::exchange(object_, nullptr); }
  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

class Value {
 public:
  Value() = default;  // Unbound.
  template <std::derived_from<Object> T>
  Value(Ref<T> object) : Value(object->tag, std::bit_cast<std::uint64_t>(static_cast<Object*>(object.get()))) {
    object.leak();
  }
  Value(const Value& other) : Value(other.tag_, other.bits_) {
    if (isObject()) retain(object());
  }
  Value(Value&& other) noexcept : Value(std::exchange(other.tag_, Tag::Unbound), other.bits_) {}
  Value& operator=(Value other) noexcept {
    std::swap(tag_, other.tag_);
    std::swap(bits_, other.bits_);
    return *this;
  }
  ~Value() {
    if (isObject()) release(object());
  }

  static Value none() { return {Tag::None, 0}; }
  static Value ellipsis() { return {Tag::Ellipsis, 0}; }
  static Value notImplemented() { return {Tag::NotImplemented, 0}; }
  static Value ofBool(bool value) { return {Tag::Bool, value ? 1U : 0U}; }
  static Value ofInt(std::int64_t value) { return {Tag::Int, static_cast<std::uint64_t>(value)}; }
  static Value ofFloat(double value) { return {Tag::Float, std::bit_cast<std::uint64_t>(value)}; }
  static Value ofDType(DType value) { return {Tag::DType, static_cast<std::uint64_t>(value)}; }
  static Value ofScalar(Tag tag, std::uint64_t bits) { return {tag, bits}; }
  static Value ofObject(Object& object) { return Ref<Object>(object); }
  static Value adopt(Tag tag, std::uint64_t bits) { return {tag, bits}; }  // With the reference, if it is an object.

  void clear() {
    if (std::exchange(tag_, Tag::Unbound) >= Tag::Str) release(object());
  }

  Tag tag() const { return tag_; }
  std::uint64_t bits() const { return bits_; }
  bool is(Tag tag) const { return tag_ == tag; }
  bool isBound() const { return tag_ != Tag::Unbound; }
  bool isIntegral() const { return tag_ == Tag::Int || tag_ == Tag::Bool; }
  bool isNumber() const { return isIntegral() || tag_ == Tag::Float; }
  bool isObject() const { return tag_ >= Tag::Str; }

  // The accessors do not check the tag. A bool is also an int.
  bool asBool() const { return bits_ != 0; }
  std::int64_t asInt() const { return static_cast<std::int64_t>(bits_); }
  double asFloat() const { return std::bit_cast<double>(bits_); }
  DType asDType() const { return static_cast<DType>(bits_); }
  Object* object() const { return std::bit_cast<Object*>(bits_); }
  template <typename T>
  T& as() const {
    return *static_cast<T*>(object());
  }

  // Python's `is`.
  bool isSame(const Value& other) const { return tag_ == other.tag_ && bits_ == other.bits_; }

 private:
  friend Offsets;

  Value(Tag tag, std::uint64_t bits) : bits_(bits), tag_(tag) {}

  std::uint64_t bits_ = 0;
  Tag tag_ = Tag::Unbound;
};

}  // namespace taper::rt
