// Compiles a module to an object file and links that into the process. This uses LLVM's C interface, whose headers
// take a fraction of the time to parse that ORC's own do.
#include "fuser/llvm/backend.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <stdexcept>

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>
#include <set>
#include "fuser/llvm/disk_cache.h"
#include "fuser/llvm/emit.h"
#include "fuser/llvm/host.h"

namespace taper::fuser {
namespace {

template <typename Reference>
using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, void (*)(Reference)>;

void check(LLVMErrorRef error) {
  if (error) throw std::runtime_error(Owned<char*>(LLVMGetErrorMessage(error), LLVMDisposeErrorMessage).get());
}

// Runs a function that reports failure with a message.
void check(const std::function<LLVMBool(char**)>& action) {
  char* text = nullptr;
  const bool failed = action(&text) != 0;
  const Owned<char*> message(text, LLVMDisposeMessage);
  if (failed) throw std::runtime_error(std::string("LLVM: ") + message.get());
}

// Lives as long as the process, so that kernels may be freed in any order at exit.
struct Engine {
  static Engine& get() {
    static Engine& engine = *new Engine;
    return engine;
  }

  Engine() {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    check(LLVMOrcCreateLLJIT(&jit, nullptr));
    const char* triple = LLVMOrcLLJITGetTripleString(jit);
    LLVMTargetRef target = nullptr;
    check([&](char** message) { return LLVMGetTargetFromTriple(triple, &target, message); });
    machine = LLVMCreateTargetMachine(target, triple, Host::get().cpu.c_str(), Host::get().features.c_str(),
                                      LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
  }

  void define(const Imports& imports) {
    const std::scoped_lock lock(mutex);
    for (const auto& [name, address] : imports) {
      if (!defined.insert(name).second) continue;
      LLVMOrcCSymbolMapPair symbol{
          LLVMOrcLLJITMangleAndIntern(jit, name.c_str()),
          {std::bit_cast<LLVMOrcExecutorAddress>(address), {LLVMJITSymbolGenericFlagsExported, 0}}};
      check(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), LLVMOrcAbsoluteSymbols(&symbol, 1)));
    }
  }

  std::mutex mutex;  // For the target machine and the names defined.
  std::set<std::string> defined;
  LLVMOrcLLJITRef jit = nullptr;
  LLVMTargetMachineRef machine = nullptr;
};

class Unit {
 public:
  Unit(const Kernel& kernel, const std::string& prefix) {
    LLVMSetTarget(module_.get(), LLVMOrcLLJITGetTripleString(Engine::get().jit));
    LLVMSetDataLayout(module_.get(), LLVMOrcLLJITGetDataLayoutStr(Engine::get().jit));
    Engine::get().define(emit(kernel, module_.get(), prefix));
    check([&](char** message) { return LLVMVerifyModule(module_.get(), LLVMReturnStatusAction, message); });
  }

  std::string print() const { return Owned<char*>(LLVMPrintModuleToString(module_.get()), LLVMDisposeMessage).get(); }

  std::string generate(LLVMCodeGenFileType type) const {
    Engine& engine = Engine::get();
    const std::scoped_lock lock(engine.mutex);
    LLVMMemoryBufferRef buffer = nullptr;
    check([&](char** message) {
      return LLVMTargetMachineEmitToMemoryBuffer(engine.machine, module_.get(), type, message, &buffer);
    });
    const Owned<LLVMMemoryBufferRef> owned(buffer, LLVMDisposeMemoryBuffer);
    return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
  }

 private:
  Owned<LLVMContextRef> context_{LLVMContextCreate(), LLVMContextDispose};
  Owned<LLVMModuleRef> module_{LLVMModuleCreateWithNameInContext("kernel", context_.get()), LLVMDisposeModule};
};

std::string prefixOf(std::int64_t kernel) { return fmt::format("kernel{:012}.nest", kernel); }

// Object files all name their functions as kernel 0's, so that they do not depend on the order of compilation.
void rename(std::string& object, const std::string& prefix) {
  const std::string stored = prefixOf(0);
  for (std::size_t at = object.find(stored); at != std::string::npos; at = object.find(stored, at + 1))
    object.replace(at, stored.size(), prefix);
}

void unload(LLVMOrcResourceTrackerRef tracker) {
  LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
  LLVMOrcReleaseResourceTracker(tracker);
}

}  // namespace

std::shared_ptr<const MachineCode> compileToMachineCode(const Kernel& kernel) {
  static std::atomic<std::int64_t> kernels = 0;
  static DiskCache& cache = *new DiskCache(DiskCache::fromEnvironment());
  const Unit unit(kernel, prefixOf(0));
  const std::string key =
      fmt::format("{} {} {}\n{}", LLVM_VERSION_STRING, Host::get().cpu, Host::get().features, unit.print());
  const std::optional<std::string> stored = cache.load(key);
  std::string object = stored ? *stored : unit.generate(LLVMObjectFile);
  if (!stored) cache.store(key, object);
  const std::string prefix = prefixOf(++kernels);
  rename(object, prefix);

  LLVMOrcLLJITRef jit = Engine::get().jit;
  LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
  auto code = std::make_shared<MachineCode>(MachineCode{{}, {tracker, unload}, stored.has_value()});
  check(LLVMOrcLLJITAddObjectFileWithRT(
      jit, tracker, LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "kernel")));
  for (std::size_t index = 0; index < kernel.nests.size(); ++index) {
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit, &address, (prefix + std::to_string(index)).c_str()));
    code->entries.push_back(std::bit_cast<MachineCode::Entry>(address));
  }
  return code;
}

std::string printLlvm(const Kernel& kernel) { return Unit(kernel, "nest").print(); }

std::string printAssembly(const Kernel& kernel) { return Unit(kernel, "nest").generate(LLVMAssemblyFile); }

}  // namespace taper::fuser
