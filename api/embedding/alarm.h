// Interrupts an instance's call when its time is up or it is cancelled, and again until it ends: a script may catch
// the interruption. One thread serves all alarms, and a call that ends in time does not involve it.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

namespace taper::api {

class Alarm : public std::enable_shared_from_this<Alarm> {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Cause : std::uint8_t { None, Deadline, Cancellation };

  void beginCall(std::optional<Clock::time_point> deadline);
  Cause endCall();  // Later calls give the same.

  void cancel();

  std::atomic<bool> interruption = false;

 private:
  class Watchdog;

  void ring();
  void wakeBy(Clock::time_point time);

  std::mutex mutex_;
  bool isInCall_ = false;
  Cause cause_ = Cause::None;
  std::optional<Clock::time_point> deadline_;
  std::optional<Clock::time_point> wake_;  // When the watchdog will next look.
};

}  // namespace taper::api
