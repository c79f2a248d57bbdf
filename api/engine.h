// Everything that runs one program: its optimiser, machine and compiled tier. It starts as the thread's host.
#pragma once

#include "api/programs.h"
#include "jit/native/tier.h"
#include "jit/optimiser.h"
#include "jit/tier.h"

namespace taper::api {

class Engine {
 public:
  // Makes an engine the thread's host.
  class Attachment {
   public:
    explicit Attachment(Engine& engine) : heap_(engine.machine_.heap), host_(engine.machine_) {}

   private:
    rt::HeapScope heap_;
    rt::HostScope host_;
  };

  // The options may ask for inspectors, which report as errors. With one given here, all report as the output.
  Engine(frontend::Program& program, const Source& source, const RunOptions& options,
         std::unique_ptr<jit::Inspector> inspector = nullptr);

  // Calls a function of no parameters, and flushes what it printed.
  Outcome run(ir::Function& function);

  // Does what a program does as it exits. Adds to `outcome`.
  Outcome finish(Outcome outcome);

  void detach() { attachment_.reset(); }
  bool hasExited() const { return hasExited_; }  // By SystemExit.
  interpreter::Machine& machine() { return machine_; }
  ir::Linker& linker() { return linker_; }

 private:
  Outcome afterException();

  bool printsStatistics_;
  bool listsReport_;
  bool hasExited_ = false;
  std::unique_ptr<jit::Inspector> inspector_;
  jit::Optimiser linker_;
  interpreter::Machine machine_;
  jit::CompiledTier tier_;
  jit::native::Tier native_;
  std::optional<Attachment> attachment_;
};

}  // namespace taper::api
