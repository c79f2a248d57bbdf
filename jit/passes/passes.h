// The passes on graphs. Each is one file, with a lit test of the same name.
#pragma once

#include <span>

#include "ir/graph.h"
#include "jit/liberty.h"

namespace taper::jit {

// Replaces calls of small library functions by their bodies. Callees that have no body yet are left alone.
void inlineCalls(ir::Function& function);

// Computes what depends only on constants or on types, and flattens the regions that this leaves trivial.
void foldConstants(ir::Function& function);

// Reuses the result of an earlier node that is sure to be the same.
void mergeCommon(ir::Function& function);

// Erases what nothing reads. Raising is an effect: where Python raises, so do we.
void removeDeadCode(ir::Function& function);

// Moves the making of a tuple, list, dict or set into the one branch that uses it.
void sinkAllocations(ir::Function& function);

// Gathers the operators that the fuser can compile into `group` nodes.
void formGroups(ir::Function& function);

// The rest do nothing to a graph that is not flat; see analysis/uses.h.

// Reuses an equal tensor, where the program could not tell. In an unrolled loop, this is what hoists the invariants.
void mergeTensors(ir::Function& function);

// Packs the weights of products and convolutions, folds scalings such as a batch norm's into them, and makes the bias,
// the residual and the clamping after one its epilogue. A convolution's result then has its channels last.
void fuseProducts(ir::Function& function, Liberty liberty);

// Moves the guards to the start, so that a miss wastes no work, and what depends only on weights after them.
void hoistInvariants(ir::Function& function);

// Makes one product of several that share their input, or that share their weights and step through one tensor.
void mergeSiblings(ir::Function& function);

// Lets operators read results in the layouts that the passes above leave them in, and copies only where they cannot.
void propagateLayouts(ir::Function& function);

// Runs a depthwise convolution of a large image together with the 1 by 1 convolutions on either side of it.
void joinSeparable(ir::Function& function);

// Puts what depends only on weights into `once` nodes.
void freezeWeights(ir::Function& function);

// Puts the tensors of no dimensions that the host gives to operators on the GPU there too, so that those can be fused.
void placeScalars(ir::Function& function);

// Gathers the GPU's kernels that have fixed layouts into a `replay` node, which may become a CUDA graph.
void formReplays(ir::Function& function);

struct Pass {
  std::string_view name;
  void (*run)(ir::Function& function, Liberty liberty);
  bool needsFlatGraph = false;
};

std::span<const Pass> allPasses();

// Runs the named passes in order, with the verifier after each if asked.
void runPasses(ir::Function& function, std::span<const std::string_view> names, bool verify,
               Liberty liberty = Liberty::Winograd);

// Runs all those that a specialised region gets.
void optimiseRegion(ir::Function& function, bool verify, Liberty liberty = Liberty::Winograd);

}  // namespace taper::jit
