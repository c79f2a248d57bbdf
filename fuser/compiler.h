// Compiles groups on a thread of its own, so that a program never waits for a kernel. Equal groups share their code.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "fuser/cpu_kernel.h"

namespace taper::fuser {

class Compilation {
 public:
  explicit Compilation(std::optional<Outline> outline) : outline_(std::move(outline)) {}

  // Null until it is ready, and for ever if the group is too irregular. The group's region then runs node by node.
  const CpuKernel* kernel() const { return isDone() && kernel_ ? &*kernel_ : nullptr; }
  bool isDone() const { return isDone_.load(std::memory_order_acquire); }

 private:
  friend class Compiler;

  std::optional<Outline> outline_;
  rt::Mode mode_ = rt::mode;
  std::optional<CpuKernel> kernel_;
  std::atomic<bool> isDone_ = false;
};

class Compiler {
 public:
  struct Statistics {
    std::atomic<std::int64_t> kernels = 0;
    std::atomic<std::int64_t> fromDisk = 0;
  };

  // One that blocks works on the caller's thread.
  explicit Compiler(bool blocks) : blocks_(blocks) {}
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler();  // Waits for the kernel in hand, and drops the rest.

  // The result lives as long as this compiler.
  const Compilation& submit(const ir::Node& group);

  const Statistics& statistics() const { return statistics_; }

 private:
  void compile(Compilation& compilation);
  void work();

  bool blocks_;
  Statistics statistics_;
  std::deque<Compilation> compilations_;
  std::mutex mutex_;  // For the next two.
  std::deque<Compilation*> waiting_;
  bool isClosing_ = false;
  std::condition_variable changed_;
  std::thread worker_;
};

}  // namespace taper::fuser
