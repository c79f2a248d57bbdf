#include <mutex>

#include "api/programs.h"
#include "frontend/inference.h"
#include "runtime/deep_stack.h"
#include "stdlib/stdlib.h"

namespace taper {

std::vector<std::string> libraryModules() { return stdlib::moduleNames(); }

bool libraryHas(const std::string& module, const std::string& name) {
  // It is kept, so that each module is parsed once.
  static frontend::Program& program = *new frontend::Program(api::optionsFor({}));
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  bool has = false;
  api::callCatching([&] {
    rt::runOn(rt::Stack::Deep, [&] {
      frontend::Modules& modules = frontend::inferenceOf(program.linker()).modules;
      frontend::Module* found = modules.find(modules.library("builtins"), module);
      has = found && (name.empty() || modules.attribute(*found, name));
    });
    return Outcome();
  });
  return has;
}

}  // namespace taper
