// The running program as saving and restoring see it: its machine, and what the front end knows of its values.
#pragma once

#include "frontend/inference.h"
#include "interpreter/machine.h"

namespace taper::snapshot {

// Objects may be nested this deep in a bundle.
class DepthGuard {
 public:
  explicit DepthGuard(int& depth);
  DepthGuard(const DepthGuard&) = delete;
  DepthGuard& operator=(const DepthGuard&) = delete;
  ~DepthGuard() { --depth_; }

 private:
  int& depth_;
};

struct ProgramView {
  const frontend::Class& classOf(const rt::Value& value) const { return modules.classWithId(rt::classOf(value).id); }

  // Calls a function of a module of the library.
  rt::Value callLibrary(std::string_view module, std::string_view name, std::vector<rt::Value> arguments) const;

  interpreter::Machine& machine = dynamic_cast<interpreter::Machine&>(rt::currentHost());
  frontend::Inference& inference = frontend::inferenceOf(machine.linker());
  frontend::Modules& modules = inference.modules;
};

// It has the parts of saving and restoring that depend on the library's classes.
inline constexpr std::string_view kBundleModule = "torch.jit._bundle";

}  // namespace taper::snapshot
