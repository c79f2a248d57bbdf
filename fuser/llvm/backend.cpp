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

  std::mutex mutex;  // For the target machine.
  LLVMOrcLLJITRef jit = nullptr;
  LLVMTargetMachineRef machine = nullptr;
};

class Unit {
 public:
  Unit(const Kernel& kernel, const std::string& prefix) {
    LLVMSetTarget(module_.get(), LLVMOrcLLJITGetTripleString(Engine::get().jit));
    LLVMSetDataLayout(module_.get(), LLVMOrcLLJITGetDataLayoutStr(Engine::get().jit));
    emit(kernel, module_.get(), prefix);
    check([&](char** message) { return LLVMVerifyModule(module_.get(), LLVMReturnStatusAction, message); });
  }

  std::string print() const { return Owned<char*>(LLVMPrintModuleToString(module_.get()), LLVMDisposeMessage).get(); }

  Owned<LLVMMemoryBufferRef> generate(LLVMCodeGenFileType type) const {
    Engine& engine = Engine::get();
    const std::scoped_lock lock(engine.mutex);
    LLVMMemoryBufferRef buffer = nullptr;
    check([&](char** message) {
      return LLVMTargetMachineEmitToMemoryBuffer(engine.machine, module_.get(), type, message, &buffer);
    });
    return {buffer, LLVMDisposeMemoryBuffer};
  }

 private:
  Owned<LLVMContextRef> context_{LLVMContextCreate(), LLVMContextDispose};
  Owned<LLVMModuleRef> module_{LLVMModuleCreateWithNameInContext("kernel", context_.get()), LLVMDisposeModule};
};

void unload(LLVMOrcResourceTrackerRef tracker) {
  LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
  LLVMOrcReleaseResourceTracker(tracker);
}

}  // namespace

std::shared_ptr<const MachineCode> compileToMachineCode(const Kernel& kernel) {
  static std::atomic<std::int64_t> kernels = 0;
  const std::string prefix = "kernel" + std::to_string(kernels++) + ".nest";
  LLVMOrcLLJITRef jit = Engine::get().jit;
  LLVMOrcResourceTrackerRef tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
  auto code = std::make_shared<MachineCode>(MachineCode{{}, {tracker, unload}});
  check(LLVMOrcLLJITAddObjectFileWithRT(jit, tracker, Unit(kernel, prefix).generate(LLVMObjectFile).release()));
  for (std::size_t index = 0; index < kernel.nests.size(); ++index) {
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit, &address, (prefix + std::to_string(index)).c_str()));
    code->entries.push_back(std::bit_cast<MachineCode::Entry>(address));
  }
  return code;
}

std::string printLlvm(const Kernel& kernel) { return Unit(kernel, "nest").print(); }

std::string printAssembly(const Kernel& kernel) {
  const Owned<LLVMMemoryBufferRef> text = Unit(kernel, "nest").generate(LLVMAssemblyFile);
  return {LLVMGetBufferStart(text.get()), LLVMGetBufferSize(text.get())};
}

}  // namespace taper::fuser
