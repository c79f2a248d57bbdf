#include "runtime/value.h"

#include <array>
#include <memory>
#include <vector>

#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {
namespace {

constexpr int kDeepestRecursiveFree = 64;

template <typename T>
void freeWithTrailing(Object* object, std::span<Value> (T::*trailing)()) {
  T* const typed = static_cast<T*>(object);
  std::ranges::destroy((typed->*trailing)());
  std::destroy_at(typed);
  ::operator delete(typed);
}

void freeNow(Object* object) {
  switch (object->tag) {
    case Tag::Str: return ::operator delete(object);
    case Tag::Tuple: return freeWithTrailing(object, &Tuple::items);
    case Tag::Instance: return freeWithTrailing(object, &Instance::slots);
    case Tag::Function: return freeWithTrailing(object, &Function::captures);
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
  thread_local int depth = 0;
  thread_local std::vector<Object*>* deferred = nullptr;
  if (depth == kDeepestRecursiveFree) {
    if (!deferred) deferred = new std::vector<Object*>;  // NOLINT(bugprone-unhandled-exception-at-new)
    return deferred->push_back(object);
  }
  ++depth;
  freeNow(object);
  if (depth == 1 && deferred) {
    while (!deferred->empty()) {
      Object* next = deferred->back();
      deferred->pop_back();
      freeNow(next);
    }
    delete std::exchange(deferred, nullptr);
  }
  --depth;
}

}  // namespace taper::rt
