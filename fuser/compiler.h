// Compiles groups on a thread of its own, so that a program never waits for a kernel. Equal groups share their code.
#pragma once

#include <atomic>
#include <deque>

#include "fuser/launcher.h"
#include "runtime/worker.h"

namespace taper::fuser {

class Compilation {
 public:
  explicit Compilation(std::optional<Outline> outline) : outline_(std::move(outline)) {}

  // Null until it is ready, and for ever if the group is too irregular. The group's region then runs node by node.
  const Launcher* kernel() const { return isDone() ? kernel_.get() : nullptr; }
  bool isDone() const { return isDone_.load(std::memory_order_acquire); }

 private:
  friend class Compiler;

  std::optional<Outline> outline_;
  std::unique_ptr<const Launcher> kernel_;
  std::atomic<bool> isDone_ = false;
};

class Compiler {
 public:
  struct Statistics {
    std::atomic<std::int64_t> kernels = 0;
    std::atomic<std::int64_t> fromDisk = 0;
  };

  // One that blocks works on the caller's thread.
  explicit Compiler(bool blocks) : blocks_(blocks), worker_(blocks) {}

  // The result lives as long as this compiler.
  const Compilation& submit(const ir::Node& group);

  const Statistics& statistics() const { return statistics_; }

 private:
  std::unique_ptr<const Launcher> compile(const std::optional<Outline>& outline);
  std::unique_ptr<const Launcher> compileForCpu(const Outline& outline);
  std::unique_ptr<const Launcher> compileForGpu(const Outline& outline);

  bool blocks_;
  Statistics statistics_;
  std::deque<Compilation> compilations_;
  rt::Worker worker_;  // Last, so that it stops first.
};

}  // namespace taper::fuser
