#include "jit/passes/passes.h"

#include <algorithm>
#include <array>

#include "ir/verifier.h"

namespace taper::jit {

std::span<const Pass> allPasses() {
  static constexpr auto kPasses = std::to_array<Pass>({{"inline-calls", inlineCalls},
                                                       {"fold-constants", foldConstants},
                                                       {"merge-common", mergeCommon},
                                                       {"remove-dead-code", removeDeadCode},
                                                       {"form-groups", formGroups}});
  return kPasses;
}

void runPasses(ir::Function& function, std::span<const std::string_view> names, bool verify) {
  for (const std::string_view name : names) {
    const auto pass = std::ranges::find(allPasses(), name, &Pass::name);
    if (pass == allPasses().end()) throw std::logic_error("no pass named " + std::string(name));
    pass->run(function);
    if (verify) ir::assertValid(function, name);
  }
}

}  // namespace taper::jit
