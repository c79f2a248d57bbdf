#include "fuser/llvm/backend.h"

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>

#include <atomic>

#include "fuser/llvm/emit.h"
#include "fuser/llvm/host.h"
#include "runtime/disk_cache.h"

namespace taper::fuser {
namespace {

LlvmModule moduleOf(const Kernel& kernel, const std::string& prefix) {
  LlvmModule module;
  withLlvm([&] { define(emit(kernel, module.get(), prefix)); });
  module.verify();
  return module;
}

std::string prefixOf(std::int64_t kernel) { return fmt::format("kernel{:012}.nest", kernel); }

// Object files all name their functions as kernel 0's, so that they do not depend on the order of compilation.
void rename(std::string& object, const std::string& prefix) {
  const std::string stored = prefixOf(0);
  for (std::size_t at = object.find(stored); at != std::string::npos; at = object.find(stored, at + 1))
    object.replace(at, stored.size(), prefix);
}

}  // namespace

std::shared_ptr<const MachineCode> compileToMachineCode(const Kernel& kernel) {
  static std::atomic<std::int64_t> kernels = 0;
  rt::DiskCache& cache = rt::DiskCache::ofUser();
  const LlvmModule module = moduleOf(kernel, prefixOf(0));
  const std::string key =
      fmt::format("{} {} {}\n{}", LLVM_VERSION_STRING, Host::get().cpu, Host::get().features, module.print());
  const std::optional<std::string> stored = cache.load(key);
  std::string object = stored ? *stored : module.generate(LLVMObjectFile);
  if (!stored) cache.store(key, object);
  const std::string prefix = prefixOf(++kernels);
  rename(object, prefix);

  std::vector<std::string> names;
  while (names.size() < kernel.nests.size()) names.push_back(prefix + std::to_string(names.size()));
  const LinkedCode linked = link(object, names);
  auto code = std::make_shared<MachineCode>(MachineCode{{}, linked.memory, stored.has_value()});
  for (void* entry : linked.entries) code->entries.push_back(std::bit_cast<MachineCode::Entry>(entry));
  return code;
}

std::string printLlvm(const Kernel& kernel) { return moduleOf(kernel, "nest").print(); }

std::string printAssembly(const Kernel& kernel) { return moduleOf(kernel, "nest").generate(LLVMAssemblyFile); }

}  // namespace taper::fuser
