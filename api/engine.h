// Everything that runs one program: its optimiser, machine and compiled tier. It is the thread's host while it lives.
#pragma once

#include "api/support.h"
#include "jit/optimiser.h"
#include "jit/tier.h"

namespace taper::api {

class Engine {
 public:
  // The options may ask for inspectors, which report as errors. With one given here, all report as the output.
  Engine(frontend::Program& program, const Source& source, const RunOptions& options,
         std::unique_ptr<jit::Inspector> inspector = nullptr);

  // Calls a function of no parameters, and flushes what it printed.
  Outcome run(ir::Function& function);

  // Does what a program does as it exits. Adds to `outcome`.
  Outcome finish(Outcome outcome);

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
  rt::HostScope host_;
};

}  // namespace taper::api
