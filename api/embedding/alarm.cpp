#include "api/embedding/alarm.h"

#include <unistd.h>

#include <map>

#include "runtime/worker.h"

namespace taper::api {

class Alarm::Watchdog {
 public:
  // A forked child has to start one of its own.
  static Watchdog& get() {
    static std::mutex mutex;
    static Watchdog* watchdog = nullptr;
    const std::scoped_lock lock(mutex);
    if (!watchdog || watchdog->process_ != getpid()) {
      auto made = std::make_unique<Watchdog>();
      rt::startWithoutSignals([own = made.get()] { own->watch(); }).detach();
      watchdog = made.release();
    }
    return *watchdog;
  }

  void add(Clock::time_point time, std::weak_ptr<Alarm> alarm) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.emplace(time, std::move(alarm)) == waiting_.begin()) changed_.notify_one();
  }

 private:
  [[noreturn]] void watch() {
    for (std::unique_lock lock(mutex_);;) {
      if (waiting_.empty()) {
        changed_.wait(lock);
      } else if (const Clock::time_point next = waiting_.begin()->first; next > Clock::now()) {
        changed_.wait_until(lock, next);
      } else if (const std::shared_ptr<Alarm> alarm = waiting_.extract(waiting_.begin()).mapped().lock()) {
        lock.unlock();
        if (const std::scoped_lock own(alarm->mutex_); alarm->wake_ == next) alarm->wake_.reset(), alarm->ring();
        lock.lock();
      }
    }
  }

  pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Clock::time_point, std::weak_ptr<Alarm>> waiting_;
};

void Alarm::beginCall(std::optional<Clock::time_point> deadline) {
  const std::scoped_lock lock(mutex_);
  if (deadline) wakeBy(*deadline);
  interruption.store(false, std::memory_order_relaxed);
  isInCall_ = true;
  cause_ = Cause::None;
  deadline_ = deadline;
}

Alarm::Cause Alarm::endCall() {
  const std::scoped_lock lock(mutex_);
  isInCall_ = false;
  interruption.store(false, std::memory_order_relaxed);
  return cause_;
}

void Alarm::cancel() {
  const std::scoped_lock lock(mutex_);
  if (!isInCall_ || cause_ != Cause::None) return;
  cause_ = Cause::Cancellation;
  ring();
}

void Alarm::ring() {
  // Long enough for a `finally` clause to tidy up.
  constexpr std::chrono::milliseconds kRespite(10);
  if (!isInCall_) return;
  if (cause_ == Cause::None && deadline_ && *deadline_ <= Clock::now()) cause_ = Cause::Deadline;
  if (cause_ != Cause::None) {
    interruption.store(true, std::memory_order_relaxed);
    wakeBy(Clock::now() + kRespite);
  } else if (deadline_) {
    wakeBy(*deadline_);
  }
}

void Alarm::wakeBy(Clock::time_point time) {
  if (wake_ && *wake_ <= time) return;
  Watchdog::get().add(time, weak_from_this());
  wake_ = time;
}

}  // namespace taper::api
