// A linker that tidies each function that another linker supplies, before any tier sees it. The standard library
// states even `int + int` as a method, and this is where that becomes one instruction.
#pragma once

#include <unordered_set>

#include "ir/graph.h"

namespace taper::jit {

class Optimiser final : public ir::Linker {
 public:
  Optimiser(ir::Linker& source, bool verify) : source_(source), verify_(verify) {}

  void materialise(ir::Function& function) override;
  ir::Function& resolve(const rt::Value& operation, std::span<const rt::DispatchKey> keys) override {
    return source_.resolve(operation, keys);
  }
  bool hasFunction(std::string_view module, std::string_view name) override {
    return source_.hasFunction(module, name);
  }
  rt::Value addModule(std::unique_ptr<lang::SourceFile> file) override { return source_.addModule(std::move(file)); }
  rt::Class& exceptionClass(std::string_view name) override { return source_.exceptionClass(name); }
  ir::Module& module() override { return source_.module(); }
  ir::Linker& origin() override { return source_.origin(); }

 private:
  void tidy(ir::Function& function);

  ir::Linker& source_;
  bool verify_;
  std::unordered_set<const ir::Function*> seen_;
};

}  // namespace taper::jit
