// The types of a function's named variables at one point. Each branch takes a copy, so copies share the chunks that
// neither has changed.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "frontend/types.h"

namespace taper::frontend {

struct Variable;

// A variable, or an attribute reached from one.
struct Path {
  bool operator==(const Path&) const = default;

  const Variable* root = nullptr;
  std::string attributes;  // Each with a dot before it.
};

// What tests have shown of a path. A call may change it, so a fact only ever makes atoms doubtful.
struct Fact {
  bool operator==(const Fact&) const = default;

  Path path;
  Type type;
  std::vector<std::string> excluded;  // Members of an enum or a Literal that it is not.
};

class Flow {
 public:
  Flow() = default;  // Unreachable.
  Flow(std::size_t variables, Type unbound);

  Type operator[](std::size_t variable) const { return (*chunks_[variable / kChunk])[variable % kChunk]; }
  void set(std::size_t variable, Type type);

  bool hasFacts() const { return !facts_.empty(); }
  const Fact* factOf(const Path& path) const;
  void learn(Fact fact);
  void forget(const Path& path);  // And what is reached from it.

  // Joins another path into this one. True if that changed anything.
  bool merge(const Flow& other, Types& types);

  bool isReachable = false;
  bool isSpeculative = false;  // Only some of the types in a union come this way.
  bool isDoubtful = false;     // The program does not expect to come this way.

 private:
  static constexpr std::size_t kChunk = 64;
  using Chunk = std::array<Type, kChunk>;

  bool mergeFacts(const Flow& other, Types& types);

  std::vector<std::shared_ptr<Chunk>> chunks_;
  std::vector<Fact> facts_;  // Oldest first.
};

}  // namespace taper::frontend
