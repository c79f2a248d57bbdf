// Lays a nest's loops over a GPU's threads.
//
// The outer loops that only lead to one another are flattened into *items*. Each item has a *team* of threads, which
// shares out each loop of the item's body, called a *pass*, and combines the reductions that start there. Any deeper
// loop is one thread's own. A pointwise nest is teams of one, and softmax is a team for each row, with three passes.
#pragma once

#include <functional>
#include <optional>

#include "fuser/loops.h"
#include "fuser/outline.h"

namespace taper::fuser::cuda {

// Nested loops that one index covers.
struct Chain {
  std::int64_t count() const;

  std::vector<const Loop*> loops;
  std::vector<const Statements*> preambles;  // The bodies before the last, of which only the loop has effects.
  const Statements* body = nullptr;
  int pack = 1;  // The adjacent iterations of the innermost loop that one thread does, with wide loads and stores.
};

struct Mapping {
  Chain items;
  std::map<const Loop*, Chain> passes;
  std::int64_t team = 1;
  bool cooperates = false;     // Its threads combine results, so a team lies within a block.
  bool teamIsAdjacent = true;  // Otherwise adjacent threads have adjacent items, as in a reduction down columns.
  int threads = 0;             // In a block.
};

struct Plan {
  // Whether one instruction can move the elements that a thread has of this access.
  bool isPacked(const Nest& nest, const Access& access, Variable variable, int pack) const;

  Kernel kernel;
  std::vector<std::int64_t> starts;  // See Outline.
  std::vector<Mapping> mappings;     // One per nest.
};

// What a packed access needs of an operand's address.
inline constexpr std::int64_t kPackBytes = 16;

// The most elements of a row buffer that one thread keeps in registers.
inline constexpr std::int64_t kMostKept = 32;

// Empty if the group is too irregular.
std::optional<Plan> plan(const Outline& outline);

// Calls `visit` on each statement at any depth, with its innermost loop.
void forEachStatement(const Statements& statements, const Loop* loop,
                      const std::function<void(const Statement&, const Loop*)>& visit);

inline bool isAccess(const Statement& statement) {
  return statement.kind == Statement::Kind::Fetch || statement.kind == Statement::Kind::Store;
}

}  // namespace taper::fuser::cuda
