#include "runtime/worker.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "runtime/error.h"

namespace taper::rt {
namespace {

// LLVM's static objects must outlive every job. `exit` destroys the thread's own objects before any of those.
class Jobs {
 public:
  static Jobs& get() {
    static Jobs& jobs = *new Jobs;
    return jobs;
  }

  void run(const std::function<void()>& job) {
    std::unique_lock lock(mutex_);
    if (isExiting_) return;
    ++running_;
    process_ = getpid();
    lock.unlock();
    job();
    lock.lock();
    --running_;
    changed_.notify_all();
  }

  void finish() {
    if (process_ != getpid()) return;  // A forked child has none of the workers.
    std::unique_lock lock(mutex_);
    isExiting_ = true;
    changed_.wait(lock, [&] { return running_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int running_ = 0;
  bool isExiting_ = false;
  std::atomic<pid_t> process_ = 0;
};

struct ExitWatch {
  ExitWatch() = default;
  ExitWatch(const ExitWatch&) = delete;
  ExitWatch& operator=(const ExitWatch&) = delete;
  ~ExitWatch() { Jobs::get().finish(); }
};

[[gnu::constructor]] void watchForExit() {
  if (gettid() == getpid()) thread_local const ExitWatch kWatch;
}

}  // namespace

// A new thread inherits the mask.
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

Worker::~Worker() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    isClosing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Worker::post(std::function<void()> job) {
  const auto start = [&] {
    Jobs::get();  // Made here, where a failure can be caught.
    thread_ = startWithoutSignals([this] { work(); });
  };
  if (!blocks_ && !thread_.joinable() && !guarded(start)) {
    takePending();
    blocks_ = true;
  }
  if (blocks_) return job();
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(job));
  changed_.notify_one();
}

void Worker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return isClosing_ || !waiting_.empty(); });
    if (isClosing_) return;
    const std::function<void()> job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    Jobs::get().run(job);
    lock.lock();
  }
}

}  // namespace taper::rt
