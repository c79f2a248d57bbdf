// Gathers values into one array for a call. They are copied bit by bit, so no reference count changes.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <span>

#include "runtime/value.h"

namespace taper::rt {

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
  for (std::size_t index = 0; index < places.size(); ++index)
    std::memcpy(&lent[index], static_cast<const void*>(&read(places[index])), sizeof(Bits));
  return use(std::span(reinterpret_cast<const Value*>(lent), places.size()));
}

}  // namespace taper::rt
