#include "jit/optimiser.h"

#include <array>

#include "ir/verifier.h"
#include "jit/passes/passes.h"

namespace taper::jit {

void Optimiser::materialise(ir::Function& function) {
  if (!seen_.insert(&function).second) return;
  try {
    tidy(function);
  } catch (...) {
    // The program may catch a MemoryError and call it again, so no half of a body may be left.
    function.body = {};
    seen_.erase(&function);
    throw;
  }
}

void Optimiser::tidy(ir::Function& function) {
  source_.materialise(function);
  ir::walk(function.body, [&](const ir::Node& node) {
    if (node.callee && node.callee->isLibrary && !node.callee->isGenerator) materialise(*node.callee);
  });
  if (verify_) ir::assertValid(function, "lowering");
  runPasses(function,
            std::to_array<std::string_view>(
                {"inline-calls", "fold-constants", "merge-common", "remove-dead-code", "sink-allocations"}),
            verify_);
}

}  // namespace taper::jit
