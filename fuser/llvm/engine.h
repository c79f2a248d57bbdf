// Compiles a module to an object file and links that into the process. This uses LLVM's C interface, whose headers
// take a fraction of the time to parse that ORC's own do.
//
// LLVM cannot recover from a lack of memory. After one, what it was working on is abandoned, and it is not used again.
//
// gdb is told of all code. So is perf, through /tmp/perf-PID.map, if it started the process or TAPER_PERF_MAP is set.
#pragma once

#include <llvm-c/TargetMachine.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace taper::fuser {

// The functions of the process that a module calls by name.
using Imports = std::map<std::string, const void*>;

// Runs code that calls LLVM. Throws std::bad_alloc if LLVM runs out of memory, or ever has.
void withLlvm(const std::function<void()>& work);

// One thread may use it at a time. Each failure is a std::runtime_error or a std::bad_alloc.
class LlvmModule {
 public:
  LlvmModule();

  LLVMModuleRef get() const { return module_.get(); }

  void verify() const;
  void runPasses(const char* pipeline) const;
  std::string print() const;
  std::string generate(LLVMCodeGenFileType type, LLVMCodeGenOptLevel level = LLVMCodeGenLevelDefault) const;

 private:
  template <typename Reference>
  using Owned = std::unique_ptr<std::remove_pointer_t<Reference>, void (*)(Reference)>;

  Owned<LLVMContextRef> context_;
  Owned<LLVMModuleRef> module_;
};

struct LinkedCode {
  std::vector<void*> entries;
  std::shared_ptr<void> memory;  // Frees the code.
};

void define(const Imports& imports);

// No two objects in the process may have the same name for a function.
LinkedCode link(const std::string& object, std::span<const std::string> entries);

}  // namespace taper::fuser
