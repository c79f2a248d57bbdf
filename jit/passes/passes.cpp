#include "jit/passes/passes.h"

#include <algorithm>
#include <array>

#include "ir/verifier.h"
#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

template <void (*kRun)(ir::Function&)>
void plain(ir::Function& function, Liberty /*liberty*/) {
  kRun(function);
}

}  // namespace

std::span<const Pass> allPasses() {
  static constexpr auto kPasses = std::to_array<Pass>({{"inline-calls", plain<inlineCalls>},
                                                       {"fold-constants", plain<foldConstants>},
                                                       {"merge-common", plain<mergeCommon>},
                                                       {"remove-dead-code", plain<removeDeadCode>},
                                                       {"sink-allocations", plain<sinkAllocations>},
                                                       {"form-groups", plain<formGroups>},
                                                       {"merge-tensors", plain<mergeTensors>, true},
                                                       {"fuse-products", fuseProducts, true},
                                                       {"hoist-invariants", plain<hoistInvariants>, true},
                                                       {"merge-siblings", plain<mergeSiblings>, true},
                                                       {"propagate-layouts", plain<propagateLayouts>, true},
                                                       {"join-separable", plain<joinSeparable>, true},
                                                       {"freeze-weights", plain<freezeWeights>, true},
                                                       {"place-scalars", plain<placeScalars>, true},
                                                       {"form-replays", plain<formReplays>, true}});
  return kPasses;
}

void runPasses(ir::Function& function, std::span<const std::string_view> names, bool verify, Liberty liberty) {
  for (const std::string_view name : names) {
    const auto pass = std::ranges::find(allPasses(), name, &Pass::name);
    if (pass == allPasses().end()) throw std::logic_error("no pass named " + std::string(name));
    if (!pass->needsFlatGraph || isFlat(function.body)) pass->run(function, liberty);
    if (verify) ir::assertValid(function, name);
  }
}

// Merging and removing come before the passes that count a value's uses.
void optimiseRegion(ir::Function& function, bool verify, Liberty liberty) {
  static constexpr auto kOrder = std::to_array<std::string_view>(
      {"place-scalars", "merge-common", "merge-tensors", "remove-dead-code", "fuse-products", "merge-common",
       "merge-tensors", "merge-siblings", "propagate-layouts", "join-separable", "freeze-weights", "form-groups"});
  runPasses(function, kOrder, verify, liberty);
}

}  // namespace taper::jit
