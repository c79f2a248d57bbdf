// A unit with its machine code.
#pragma once

#include <atomic>
#include <mutex>

#include "jit/native/unit.h"

namespace taper::jit::native {

class Tier;

// Why native code exits.
struct Cause {
  NodeId resume;  // Nothing with an effect lies between this and the node that exits.
  const Instruction* doubted = nullptr;
  std::uint8_t doubt = 0;
  bool raises = false;  // At `resume`. Otherwise any exception that is pending is dropped, and will be raised again.
};

struct Compiled {
  // Takes its first node's slots from the buffer, leaves its last one's there, and returns the number of a cause.
  using LoopEntry = std::int32_t (*)() noexcept;

  // What a function's code calls to exit.
  using Finisher = interpreter::Returned (*)(Compiled* self, std::int32_t cause) noexcept;

  rt::Value* buffer() const { return reinterpret_cast<rt::Value*>(words.get()); }

  Tier* tier;
  Finisher finish;
  std::unique_ptr<Unit> unit;
  std::unique_ptr<std::uint64_t[]> words;
  std::int64_t missesLeft = 0;

  // The compiler's thread fills these in, and then sets `isDone`.
  std::vector<Cause> causes;
  void* entry = nullptr;  // Null if it failed.
  std::shared_ptr<void> memory;
  std::atomic<bool> isDone = false;
};

// The compiler's thread touches a program only through this, so the program may end while LLVM is at work.
class Gate {
 public:
  template <typename Use>
  bool ifOpen(Use use) {
    const std::scoped_lock lock(mutex_);
    if (isOpen_) use();
    return isOpen_;
  }

  bool isOpen() {
    return ifOpen([] {});
  }
  void close() {
    ifOpen([this] { isOpen_ = false; });
  }

 private:
  std::mutex mutex_;
  bool isOpen_ = true;
};

// One in a hurry optimises as usual, but generates code naively.
void compile(Compiled& compiled, bool hurries, Gate& gate);

}  // namespace taper::jit::native
