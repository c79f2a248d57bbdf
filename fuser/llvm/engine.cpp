#include "fuser/llvm/engine.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Object.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <set>
#include <stdexcept>

#include "fuser/best_effort.h"
#include "fuser/llvm/host.h"

namespace taper::fuser {
namespace {

template <typename Reference>
using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, void (*)(Reference)>;

// An exception has passed through LLVM, which runs no destructors and so may have left anything half done.
std::atomic<bool> isBroken = false;

template <typename Reference, void (*Dispose)(Reference)>
void disposeUnlessBroken(Reference reference) {
  if (!isBroken) Dispose(reference);
}

// LLVM would end the process.
void installHandlers() {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
    isBroken = true;
    if (std::string_view(reason).starts_with("Unable to allocate")) throw std::bad_alloc();
    throw std::runtime_error(std::string("LLVM: ") + reason);
  });
}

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

// /tmp is everyone's, so only a file that is new will do.
int openPerfMap() {
  if (!std::getenv("PERF_BUILDID_DIR") && !std::getenv("TAPER_PERF_MAP")) return -1;
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  unlink(path.c_str());
  return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

// Lives as long as the process, so that code may be freed in any order at exit.
struct Engine {
  static Engine& get() {
    static Engine& engine = *new Engine;
    return engine;
  }

  Engine() {
    installHandlers();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
    const auto makeLinker = [](void* /*context*/, LLVMOrcExecutionSessionRef session, const char* /*triple*/) {
      LLVMOrcObjectLayerRef layer = LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
      LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer, LLVMCreateGDBRegistrationListener());
      return layer;
    };
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, makeLinker, nullptr);
    check(LLVMOrcCreateLLJIT(&jit, builder));
  }

  // A target machine serves one thread at a time, and takes long to make.
  void withMachine(LLVMCodeGenOptLevel level, const std::function<void(LLVMTargetMachineRef)>& use) {
    std::unique_lock lock(mutex);
    std::vector<Owned<LLVMTargetMachineRef>>& idle = machines[level];
    if (idle.empty()) {
      const char* triple = LLVMOrcLLJITGetTripleString(jit);
      LLVMTargetRef target = nullptr;
      check([&](char** message) { return LLVMGetTargetFromTriple(triple, &target, message); });
      withLlvm([&] {
        idle.emplace_back(LLVMCreateTargetMachine(target, triple, Host::get().cpu.c_str(), Host::get().features.c_str(),
                                                  level, LLVMRelocPIC, LLVMCodeModelSmall),
                          disposeUnlessBroken<LLVMTargetMachineRef, LLVMDisposeTargetMachine>);
      });
    }
    Owned<LLVMTargetMachineRef> machine = std::move(idle.back());
    idle.pop_back();
    lock.unlock();
    withLlvm([&] { use(machine.get()); });
    lock.lock();
    idle.push_back(std::move(machine));
  }

  std::mutex mutex;  // For the next three. LLVM's own lock would stay held after an exception.
  std::set<std::string> defined;
  std::map<LLVMCodeGenOptLevel, std::vector<Owned<LLVMTargetMachineRef>>> machines;
  LLVMOrcLLJITRef jit = nullptr;
  int perfMap = openPerfMap();
};

LLVMMemoryBufferRef bufferOf(const std::string& object) {
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "object");
}

// All the functions are in one section, so one address gives the rest.
void tellPerf(const std::string& object, const std::string& entry, void* address) {
  const Owned<LLVMMemoryBufferRef> buffer(bufferOf(object), LLVMDisposeMemoryBuffer);
  LLVMBinaryRef parsed = nullptr;
  check([&](char** message) { return (parsed = LLVMCreateBinary(buffer.get(), nullptr, message)) == nullptr; });
  const Owned<LLVMBinaryRef> binary(parsed, LLVMDisposeBinary);
  const Owned<LLVMSymbolIteratorRef> symbol(LLVMObjectFileCopySymbolIterator(parsed), LLVMDisposeSymbolIterator);
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> functions;
  for (; LLVMObjectFileIsSymbolIteratorAtEnd(parsed, symbol.get()) == 0; LLVMMoveToNextSymbol(symbol.get())) {
    if (const std::uint64_t size = LLVMGetSymbolSize(symbol.get()); size > 0)
      functions[LLVMGetSymbolName(symbol.get())] = {LLVMGetSymbolAddress(symbol.get()), size};
  }
  const std::uint64_t base = std::bit_cast<std::uint64_t>(address) - functions[entry].first;
  std::string lines;
  for (const auto& [name, place] : functions)
    lines += fmt::format("{:x} {:x} {}\n", base + place.first, place.second, name);
  std::ignore = write(Engine::get().perfMap, lines.data(), lines.size());
}

// Owns linked code.
struct Tracker {
  Tracker() = default;
  Tracker(const Tracker&) = delete;
  Tracker& operator=(const Tracker&) = delete;
  ~Tracker() {
    if (!reference) return;
    const std::scoped_lock lock(Engine::get().mutex);
    bestEffort(false, [&] {
      withLlvm([&] {
        LLVMConsumeError(LLVMOrcResourceTrackerRemove(reference));
        LLVMOrcReleaseResourceTracker(reference);
      });
    });
  }

  LLVMOrcResourceTrackerRef reference = nullptr;
};

}  // namespace

void withLlvm(const std::function<void()>& work) {
  if (isBroken) throw std::bad_alloc();
  try {
    work();
  } catch (const std::bad_alloc&) {
    isBroken = true;
    throw;
  }
}

LlvmModule::LlvmModule()
    : context_(nullptr, disposeUnlessBroken<LLVMContextRef, LLVMContextDispose>),
      module_(nullptr, disposeUnlessBroken<LLVMModuleRef, LLVMDisposeModule>) {
  withLlvm([&] {
    LLVMOrcLLJITRef jit = Engine::get().jit;
    context_.reset(LLVMContextCreate());
    module_.reset(LLVMModuleCreateWithNameInContext("kernel", context_.get()));
    LLVMSetTarget(get(), LLVMOrcLLJITGetTripleString(jit));
    LLVMSetDataLayout(get(), LLVMOrcLLJITGetDataLayoutStr(jit));
  });
}

void LlvmModule::verify() const {
  withLlvm([&] { check([&](char** message) { return LLVMVerifyModule(get(), LLVMReturnStatusAction, message); }); });
}

void LlvmModule::runPasses(const char* pipeline) const {
  const Owned<LLVMPassBuilderOptionsRef> options(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  Engine::get().withMachine(LLVMCodeGenLevelDefault, [&](LLVMTargetMachineRef machine) {
    check(LLVMRunPasses(get(), pipeline, machine, options.get()));
  });
}

std::string LlvmModule::print() const { return Owned<char*>(LLVMPrintModuleToString(get()), LLVMDisposeMessage).get(); }

std::string LlvmModule::generate(LLVMCodeGenFileType type, LLVMCodeGenOptLevel level) const {
  LLVMMemoryBufferRef buffer = nullptr;
  Engine::get().withMachine(level, [&](LLVMTargetMachineRef machine) {
    check([&](char** message) { return LLVMTargetMachineEmitToMemoryBuffer(machine, get(), type, message, &buffer); });
  });
  const Owned<LLVMMemoryBufferRef> owned(buffer, LLVMDisposeMemoryBuffer);
  return {LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)};
}

void define(const Imports& imports) {
  Engine& engine = Engine::get();
  const std::scoped_lock lock(engine.mutex);
  for (const auto& each : imports) {
    if (!engine.defined.insert(each.first).second) continue;
    withLlvm([&] {
      LLVMOrcCSymbolMapPair symbol{
          LLVMOrcLLJITMangleAndIntern(engine.jit, each.first.c_str()),
          {std::bit_cast<LLVMOrcExecutorAddress>(each.second), {LLVMJITSymbolGenericFlagsExported, 0}}};
      check(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(engine.jit), LLVMOrcAbsoluteSymbols(&symbol, 1)));
    });
  }
}

LinkedCode link(const std::string& object, std::span<const std::string> entries) {
  Engine& engine = Engine::get();
  const auto tracker = std::make_shared<Tracker>();
  LinkedCode code{std::vector<void*>(entries.size()), tracker};
  const std::scoped_lock lock(engine.mutex);
  withLlvm([&] {
    tracker->reference = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(engine.jit));
    check(LLVMOrcLLJITAddObjectFileWithRT(engine.jit, tracker->reference, bufferOf(object)));
    for (std::size_t index = 0; index < entries.size(); ++index) {
      LLVMOrcExecutorAddress address = 0;
      check(LLVMOrcLLJITLookup(engine.jit, &address, entries[index].c_str()));
      code.entries[index] = std::bit_cast<void*>(address);
    }
    if (engine.perfMap >= 0 && !entries.empty()) tellPerf(object, entries.front(), code.entries.front());
  });
  return code;
}

}  // namespace taper::fuser
