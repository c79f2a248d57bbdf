// The fuser turns a `group` node into native code: outline.h fixes its layouts, lower.h inlines its operators into
// expressions on elements, schedule.h places those in loops, and a back end prints the loops. compiler.h drives these.
//
// A group's region holds only constants and nodes that `canFuse` accepts. Every tensor in it has a pattern; a scalar is
// a constant or a bool, int or float operand. A group only reads its operands, and each result is a new tensor of its
// type, so running the region node by node gives the same results.
#pragma once

#include "ir/graph.h"

namespace taper::fuser {

// Why a tensor operator cannot be in a group, or nothing if it can.
std::string_view refusalOf(const ir::Node& node);
inline bool canFuse(const ir::Node& node) { return refusalOf(node).empty(); }

// Whether a node that can be fused only changes how its operand is indexed.
bool isView(const ir::Node& node);

// Whether any of the node's tensors has a size or stride that varies. A group with such a node has no views and no
// `cat`.
bool varies(const ir::Node& node);

// Whether a group can be compiled. The operators of one that cannot run one by one.
bool isRegular(const ir::Node& group);

enum class Listing : std::uint8_t { Loops, Llvm, Assembly, Cuda, Ptx };

// The text of a group's kernel at one stage of its compilation. The stage decides the back end, whatever the device.
std::string list(const ir::Node& group, Listing stage);

}  // namespace taper::fuser
