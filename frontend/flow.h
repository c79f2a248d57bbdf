// The types of a function's named variables at one point. Each branch takes a copy, so copies share the chunks that
// neither has changed.
#pragma once

#include <array>
#include <memory>

#include "frontend/types.h"

namespace taper::frontend {

class Flow {
 public:
  Flow() = default;  // Unreachable.
  Flow(std::size_t variables, Type unbound);

  Type operator[](std::size_t variable) const { return (*chunks_[variable / kChunk])[variable % kChunk]; }
  void set(std::size_t variable, Type type);

  // Joins another path into this one. True if that changed anything.
  bool merge(const Flow& other, Types& types);

  bool isReachable = false;
  bool isSpeculative = false;  // Only some of the types in a union come this way.

 private:
  static constexpr std::size_t kChunk = 64;
  using Chunk = std::array<Type, kChunk>;

  std::vector<std::shared_ptr<Chunk>> chunks_;
};

}  // namespace taper::frontend
