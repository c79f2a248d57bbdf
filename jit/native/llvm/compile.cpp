#include <fmt/core.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopPeel.h>

#include "fuser/llvm/engine.h"
#include "jit/native/llvm/emitter.h"

namespace taper::jit::native {
namespace {

constexpr const char* kTidy =
    "function(mem2reg,simplifycfg,early-cse<memssa>,instcombine<no-verify-fixpoint>,jump-threading,"
    "correlated-propagation,simplifycfg,loop-simplify,lcssa,loop-mssa(loop-rotate),loop-simplify,lcssa)";
constexpr const char* kOptimise =
    "ipsccp,function(gvn,jump-threading,correlated-propagation,constraint-elimination,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),loop(indvars),dse,adce,instcombine<no-verify-fixpoint>,simplifycfg),deadargelim";

// In LLVM's instructions.
constexpr std::size_t kLargestPeeled = 400;

// A guard's loads cannot be hoisted above the guards before it. But once a first trip has passed them all, those that
// the loop does not affect are redundant. That trip also settles the states of the loop's generators.
void peelInnermostLoops(llvm::Function& function) {
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  llvm::AssumptionCache assumptions(function);
  const llvm::TargetLibraryInfoImpl library{llvm::Triple(function.getParent()->getTargetTriple())};
  llvm::TargetLibraryInfo info(library);
  llvm::ScalarEvolution evolution(function, info, assumptions, dominators, loops);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    std::size_t size = 0;
    for (const llvm::BasicBlock* block : loop->blocks()) size += block->size();
    if (!loop->isInnermost() || size > kLargestPeeled || !llvm::canPeel(loop)) continue;
    llvm::ValueToValueMapTy copies;
    llvm::peelLoop(loop, 1, &loops, &evolution, dominators, &assumptions, true, copies);
  }
}

// As perf and gdb show it.
std::string nameOf(const Unit& unit) {
  static std::atomic<std::int64_t> count = 0;
  const Code& code = unit.code();
  const ir::Node* place = unit.loop ? code.instructions[unit.loop->last].node->target : nullptr;
  const lang::Span span = place ? place->span.original() : lang::Span();
  return fmt::format("taper.{}{}.{}",
                     code.function->displayName.empty() ? code.function->name : code.function->displayName,
                     span.file ? fmt::format(".line{}", span.file->position(span.begin).line) : "", ++count);
}

}  // namespace

void compile(Compiled& compiled, bool hurries, Gate& gate) {
  std::string name;
  const fuser::LlvmModule module;
  const auto emit = [&] { Emitter(compiled, *llvm::unwrap(module.get())).run(name = nameOf(*compiled.unit)); };
  if (!gate.ifOpen([&] { fuser::withLlvm(emit); })) return;
  module.verify();
  module.runPasses(kTidy);
  if (!gate.isOpen()) return;
  for (llvm::Function& function : *llvm::unwrap(module.get())) {
    if (!function.isDeclaration()) fuser::withLlvm([&] { peelInnermostLoops(function); });
  }
  module.runPasses(kOptimise);
  if (!gate.isOpen()) return;
  if (std::getenv("TAPER_PRINT_NATIVE")) std::fputs(module.print().c_str(), stderr);
  fuser::LinkedCode linked = fuser::link(
      module.generate(LLVMObjectFile, hurries ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault), {&name, 1});
  gate.ifOpen([&] { compiled.memory = std::move(linked.memory), compiled.entry = linked.entries.front(); });
}

}  // namespace taper::jit::native
