#include "snapshot/program_view.h"

#include "runtime/error.h"

namespace taper::snapshot {

DepthGuard::DepthGuard(int& depth) : depth_(depth) {
  constexpr int kDeepest = 100'000;
  if (depth_ >= kDeepest)
    rt::raise(rt::ErrorKind::RecursionError, "a bundle's objects may be nested at most {} deep", kDeepest);
  ++depth_;
}

rt::Value ProgramView::callLibrary(std::string_view module, std::string_view name,
                                   std::vector<rt::Value> arguments) const {
  arguments.insert(arguments.begin(), modules.library(module).topLevel->value);
  return machine.perform("method", name, arguments);
}

}  // namespace taper::snapshot
