// `bytes` and `bytearray`: one layout with two tags. Only a bytearray's data ever changes.
#pragma once

#include <string>

#include "runtime/value.h"

namespace taper::rt {

struct Bytes : Object {
  static Ref<Bytes> make(std::string data, Tag kind = Tag::Bytes) {
    return Ref<Bytes>::adopt(new Bytes(std::move(data), kind));
  }

  std::string data;

 private:
  Bytes(std::string initial, Tag kind) : Object(kind), data(std::move(initial)) {}
};

inline bool isBinary(const Value& value) { return value.is(Tag::Bytes) || value.is(Tag::ByteArray); }

}  // namespace taper::rt
