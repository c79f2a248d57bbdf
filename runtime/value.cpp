#include "runtime/value.h"

#include <array>
#include <memory>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {
namespace {

constexpr int kDeepestRecursiveFree = 64;

thread_local constinit std::vector<Object*>* deferred = nullptr;

void freeAt(Object* object, int depth);

void freeInstance(Instance* instance, int depth);

[[gnu::always_inline]] inline void releaseAll(std::span<Value> values, int depth) {
  for (const Value& value : values) {
    Object* const object = value.object();
    if (!value.isObject()) continue;
    if (object->references != 1) {
      if (object->references != Object::kImmortal) --object->references;
    } else if (object->references = 0; value.is(Tag::Instance) && depth < kDeepestRecursiveFree) {
      freeInstance(static_cast<Instance*>(object), depth + 1);
    } else {
      freeAt(object, depth + 1);
    }
  }
}

template <typename T>
[[gnu::always_inline]] inline void freeWithTrailing(Object* object, std::span<Value> (T::*trailing)(), int depth) {
  T* const typed = static_cast<T*>(object);
  const std::span<Value> values = (typed->*trailing)();
  releaseAll(values, depth);
  std::destroy_at(typed);
  freeBlock(typed, sizeof(T) + values.size_bytes());
}

void freeInstance(Instance* instance, int depth) { freeWithTrailing(instance, &Instance::slots, depth); }

// Freeing cannot raise, so an object that there is no memory to note is lost.
[[gnu::noinline]] void defer(Object* object) {
  try {
    if (!deferred) deferred = new std::vector<Object*>;
    deferred->push_back(object);
  } catch (const std::bad_alloc&) {
    return;
  }
}

// These release what they hold through `destroy`, which has to know how deep it already is.
thread_local constinit int outerDepth = 0;

[[gnu::noinline]] void freeOther(Object* object, int depth) {
  const int before = std::exchange(outerDepth, depth + 1);
  switch (object->tag) {
    case Tag::Function: freeWithTrailing(object, &Function::captures, depth); break;
    case Tag::Bytes:
    case Tag::ByteArray: delete static_cast<Bytes*>(object); break;
    case Tag::List: delete static_cast<List*>(object); break;
    case Tag::Dict:
    case Tag::Set: delete static_cast<Dict*>(object); break;
    case Tag::Class: delete static_cast<Class*>(object); break;
    case Tag::Cell: delete static_cast<Cell*>(object); break;
    case Tag::Tensor: delete static_cast<Tensor*>(object); break;
    default:
      if (auto* extension = static_cast<Extension*>(object); !extension->outlivesLastReference()) delete extension;
  }
  outerDepth = before;
}

void freeAt(Object* object, int depth) {
  if (depth >= kDeepestRecursiveFree) [[unlikely]]
    return defer(object);
  if (object->tag == Tag::Instance) return freeInstance(static_cast<Instance*>(object), depth);
  if (object->tag == Tag::Tuple) return freeWithTrailing(object, &Tuple::items, depth);
  if (object->tag == Tag::Str) return static_cast<Str*>(object)->destroy();
  freeOther(object, depth);
}

[[gnu::noinline]] void freeDeferred() {
  outerDepth = 1;
  while (!deferred->empty()) {
    Object* next = deferred->back();
    deferred->pop_back();
    freeAt(next, 1);
  }
  outerDepth = 0;
  delete std::exchange(deferred, nullptr);
}

}  // namespace

std::string_view tagName(Tag tag) {
  static constexpr std::array<std::string_view, kTagCount> kNames = {
      "Unbound", "None",      "bool",   "int",   "float", "ellipsis", "NotImplemented", "dtype", "str",
      "bytes",   "bytearray", "tuple",  "list",  "dict",  "set",      "function",       "type",  "instance",
      "cell",    "generator", "Tensor", "native"};
  return kNames[static_cast<unsigned>(tag)];
}

void destroy(Object* object) noexcept {
  freeAt(object, outerDepth);
  if (deferred && outerDepth == 0) [[unlikely]]
    freeDeferred();
}

}  // namespace taper::rt
