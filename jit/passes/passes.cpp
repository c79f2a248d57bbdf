#include "jit/passes/passes.h"

#include <algorithm>
#include <array>

#include "ir/verifier.h"
#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

void fuseProductsFreely(ir::Function& function) { fuseProducts(function, Liberty::Winograd); }

}  // namespace

std::span<const Pass> allPasses() {
  static constexpr auto kPasses = std::to_array<Pass>({{"inline-calls", inlineCalls},
                                                       {"fold-constants", foldConstants},
                                                       {"merge-common", mergeCommon},
                                                       {"remove-dead-code", removeDeadCode},
                                                       {"form-groups", formGroups},
                                                       {"merge-tensors", mergeTensors, true},
                                                       {"fuse-products", fuseProductsFreely, true},
                                                       {"hoist-invariants", hoistInvariants, true},
                                                       {"merge-siblings", mergeSiblings, true},
                                                       {"propagate-layouts", propagateLayouts, true},
                                                       {"join-separable", joinSeparable, true},
                                                       {"freeze-weights", freezeWeights, true}});
  return kPasses;
}

void runPasses(ir::Function& function, std::span<const std::string_view> names, bool verify) {
  for (const std::string_view name : names) {
    const auto pass = std::ranges::find(allPasses(), name, &Pass::name);
    if (pass == allPasses().end()) throw std::logic_error("no pass named " + std::string(name));
    if (!pass->needsFlatGraph || isFlat(function.body)) pass->run(function);
    if (verify) ir::assertValid(function, name);
  }
}

// Merging and removing come before the passes that count a value's uses.
void optimiseRegion(ir::Function& function, bool verify, Liberty liberty) {
  static constexpr auto kBefore =
      std::to_array<std::string_view>({"merge-common", "merge-tensors", "remove-dead-code"});
  static constexpr auto kAfter =
      std::to_array<std::string_view>({"merge-common", "merge-tensors", "merge-siblings", "propagate-layouts",
                                       "join-separable", "freeze-weights", "form-groups"});
  runPasses(function, kBefore, verify);
  if (isFlat(function.body)) fuseProducts(function, liberty);
  if (verify) ir::assertValid(function, "fuse-products");
  runPasses(function, kAfter, verify);
}

}  // namespace taper::jit
