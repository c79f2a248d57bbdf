// The passes on graphs. Each is one file, with a lit test of the same name.
#pragma once

#include <span>

#include "ir/graph.h"

namespace taper::jit {

// Replaces calls of small library functions by their bodies. Callees that have no body yet are left alone.
void inlineCalls(ir::Function& function);

// Computes what depends only on constants or on types, and flattens the regions that this leaves trivial.
void foldConstants(ir::Function& function);

// Reuses the result of an earlier node that is sure to be the same.
void mergeCommon(ir::Function& function);

// Erases what nothing reads. Raising is an effect: where Python raises, so do we.
void removeDeadCode(ir::Function& function);

// Gathers the operators that the fuser can compile into `group` nodes.
void formGroups(ir::Function& function);

struct Pass {
  std::string_view name;
  void (*run)(ir::Function& function);
};

std::span<const Pass> allPasses();

// Runs the named passes in order, with the verifier after each if asked.
void runPasses(ir::Function& function, std::span<const std::string_view> names, bool verify);

}  // namespace taper::jit
