// Gathers values into one array for a call. They are copied bit by bit, so no reference count changes.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "runtime/value.h"

namespace taper::rt {

// A value that does not count as a reference.
union Lent {
  Lent(Tag tag, std::uint64_t bits) : value(Value::adopt(tag, bits)) {}
  Lent(const Lent&) = delete;
  Lent& operator=(const Lent&) = delete;
  ~Lent() {}  // NOLINT(modernize-use-equals-default): that would delete it.

  Value value;
};

// Calls `use` on `read(place)` for each place.
template <typename Places, typename Read, typename Use>
[[gnu::always_inline]] inline bool lend(const Places& places, Read&& read, Use&& use) {
  struct alignas(Value) Bits {
    std::array<std::byte, sizeof(Value)> bytes;
  };
  std::array<Bits, 16> few;
  std::unique_ptr<Bits[]> many;
  if (places.size() > few.size()) many = std::make_unique<Bits[]>(places.size());
  Bits* lent = many ? many.get() : few.data();
  for (std::size_t index = 0; index < places.size(); ++index) {
    const Value& value = read(places[index]);
    new (&lent[index]) Value(Value::adopt(value.tag(), value.bits()));
  }
  return use(std::span(reinterpret_cast<const Value*>(lent), places.size()));
}

}  // namespace taper::rt
