// A thread that does jobs in order, and is started for the first.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace taper::rt {

// The thread leaves signals to the program's.
std::thread startWithoutSignals(const std::function<void()>& body);

class Worker {
 public:
  // One that blocks works on the caller's thread. So does one for which no thread can be started.
  explicit Worker(bool blocks) : blocks_(blocks) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();  // Waits for the job in hand, and drops the rest.

  void post(std::function<void()> job);

 private:
  void work();

  bool blocks_;
  std::mutex mutex_;  // For the next two.
  std::deque<std::function<void()>> waiting_;
  bool isClosing_ = false;
  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace taper::rt
