// The fuser turns a `group` node into native code: lower.h inlines its operators into expressions on elements,
// schedule.h places those in loops, and a back end prints the loops.
//
// A group's region holds only constants and nodes that `canFuse` accepts. Every tensor in it has a known layout; a
// scalar is a constant or a bool, int or float operand. A group only reads its operands, and each result is a new
// tensor with the layout of its type, so running the region node by node gives the same results.
#pragma once

#include "ir/graph.h"

namespace taper::fuser {

bool canFuse(const ir::Node& node);

// Whether a node that can be fused only changes how its operand is indexed.
bool isView(const ir::Node& node);

// Equal groups share their code for as long as someone holds it. Null if the group is too irregular to compile; its
// region then runs node by node.
std::shared_ptr<const ir::GroupKernel> compile(const ir::Node& group);

enum class Listing : std::uint8_t { Loops, Llvm, Assembly };

// The text of a group's kernel at one stage of its compilation.
std::string list(const ir::Node& group, Listing stage);

struct Statistics {
  std::int64_t compiled = 0;
  std::int64_t launched = 0;
};

// For this thread.
Statistics statistics();

}  // namespace taper::fuser
