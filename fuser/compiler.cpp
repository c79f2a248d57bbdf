#include "fuser/compiler.h"

#include <csignal>

#include "fuser/schedule.h"
#include "runtime/error.h"

namespace taper::fuser {
namespace {

// A new thread inherits the mask, and so leaves signals to the program's.
std::thread startWithoutSignals(const std::function<void()>& body) {
  struct Mask {
    Mask() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &earlier);
    }
    Mask(const Mask&) = delete;
    Mask& operator=(const Mask&) = delete;
    ~Mask() { pthread_sigmask(SIG_SETMASK, &earlier, nullptr); }
    sigset_t earlier{};
  } const mask;
  return std::thread(body);
}

}  // namespace

Compiler::~Compiler() {
  if (!worker_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
  }
  changed_.notify_one();
  worker_.join();
}

const Compilation& Compiler::submit(const ir::Node& group) {
  Compilation& compilation = compilations_.emplace_back(outlineOf(group));
  // Where no thread can be started, the work is done here.
  if (!blocks_ && !worker_.joinable() && !rt::guarded([&] { worker_ = startWithoutSignals([this] { work(); }); })) {
    rt::takePending();
    blocks_ = true;
  }
  if (blocks_) {
    compile(compilation);
  } else {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(&compilation);
    changed_.notify_one();
  }
  return compilation;
}

void Compiler::compile(Compilation& compilation) {
  static std::mutex mutex;
  static std::unordered_map<std::string, std::weak_ptr<const MachineCode>> loaded;
  const std::optional<Outline>& outline = compilation.outline_;
  if (const std::optional<Kernel> kernel = outline ? plan(*outline, {hostLanes()}) : std::nullopt; kernel && outline) {
    const std::string text = print(*kernel);
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const MachineCode> code = loaded[text].lock();
    if (!code) {
      std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
      loaded[text] = code = compileToMachineCode(*kernel);
      ++statistics_.kernels;
      statistics_.fromDisk += code->isFromDisk ? 1 : 0;
    }
    compilation.kernel_.emplace(*outline, *kernel, std::move(code));
  }
  compilation.isDone_.store(true, std::memory_order_release);
}

void Compiler::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return isClosing_ || !waiting_.empty(); });
    if (isClosing_) return;
    Compilation& next = *waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    rt::mode = next.mode_;
    // A failure, as for lack of memory, costs only speed.
    if (!rt::guarded([&] { compile(next); })) {
      rt::takePending();
      next.isDone_.store(true, std::memory_order_release);
    }
    lock.lock();
  }
}

}  // namespace taper::fuser
