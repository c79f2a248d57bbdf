// Inlines a group's operators into one expression per element of each result.
//
// A tensor is a function from indices to a scalar, and a view only changes the indices. Where an index would need a
// branch (`cat`) or a division (a reshape), the loops are cut or split until it does not. Where that fails, the tensor
// is stored by an earlier stage and read back.
#pragma once

#include <optional>

#include "fuser/loops.h"
#include "fuser/outline.h"

namespace taper::fuser {

// A reduction of this many elements to one is worth sharing among threads.
inline constexpr std::int64_t kShortestSharedReduction = 1 << 16;

// For every value of the variables, `value` goes to `target`.
struct Assignment {
  std::vector<Variable> variables;  // Outermost first.
  Access target;
  ir::ScalarId value;
};

// Its assignments read nothing that it writes, so they can share loops in any order.
struct Stage {
  std::shared_ptr<Expressions> expressions;
  std::vector<Assignment> assignments;
};

struct Lowered {
  std::vector<Buffer> buffers;
  std::vector<Stage> stages;
};

std::optional<Lowered> lower(const Outline& outline);

// Merges loop variables that every address crosses evenly, as in contiguous dimensions.
void coalesce(Stage& stage);

}  // namespace taper::fuser
