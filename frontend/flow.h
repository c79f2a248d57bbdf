// The types of a function's named variables at one point. Each branch takes a copy, so they are the leaves of a tree,
// and copies share the parts that neither has changed. Copying and merging then cost only as much as has changed.
#pragma once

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
  std::set<std::string> excluded;  // Members of an enum or a Literal that it is not.
};

class Flow {
  struct Part;
  using Shared = std::shared_ptr<Part>;

 public:
  // The outcomes of earlier merges. A loop's head, or a block with many exits, meets the same parts again and again.
  using Merges = std::map<std::pair<Shared, Shared>, Shared>;

  Flow() = default;  // Unreachable.
  Flow(std::size_t variables, Type unbound);

  Type operator[](std::size_t variable) const;
  void set(std::size_t variable, Type type);
  void takeVariables(const Flow& other) { root_ = other.root_; }

  bool hasFacts() const { return !facts_.empty(); }
  const Fact* factOf(const Path& path) const;
  void learn(Fact fact);
  void forget(const Path& path);  // And what is reached from it.

  // Joins another path into this one. True if that changed anything.
  bool merge(const Flow& other, Types& types, Merges& earlier);

  bool isReachable = false;
  bool isSpeculative = false;  // Only some of the types in a union come this way.
  bool isDoubtful = false;     // The program does not expect to come this way.

 private:
  using Join = std::function<Type(Type, Type)>;

  static Shared mergeParts(const Shared& own, const Shared& other, const Join& join, Merges* earlier);
  bool mergeFacts(const Flow& other, Types& types);

  Shared root_;
  unsigned shift_ = 0;       // Of a variable's index, to find its branch at the root.
  std::vector<Fact> facts_;  // Oldest first.
};

}  // namespace taper::frontend
