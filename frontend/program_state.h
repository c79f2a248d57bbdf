// What a Program holds. Private to the front end.
#pragma once

#include "frontend/inference.h"

namespace taper::frontend {

struct Program::State final : ir::Linker {
  explicit State(Options given) : options(std::move(given)), inference(options, target) {}

  ir::Function& declare(Instance& instance);
  void materialise(ir::Function& function) override;
  ir::Function& resolve(const rt::Value& operation, std::span<const rt::DispatchKey> keys) override;
  bool hasFunction(std::string_view module, std::string_view name) override;
  rt::Value addModule(std::unique_ptr<lang::SourceFile> file) override;
  rt::Class& exceptionClass(std::string_view name) override {
    return *inference.modules.classNamed("builtins", name).runtime;
  }
  ir::Module& module() override { return target; }

  // For arguments of the declared types, and Any where none is declared.
  std::vector<ir::Function*> lowerUsers(Instance& root);

  Options options;
  ir::Module target;
  Inference inference;
  Module* mainModule = nullptr;
  Instance* topLevel = nullptr;
  std::unordered_map<const ir::Function*, Instance*> instances;
  std::map<std::tuple<Operation::Verb, std::string, std::vector<std::string>, std::vector<Type>>, Instance*> operations;
};

}  // namespace taper::frontend
