// Where a tensor's elements are. There is one GPU: the first that CUDA makes visible.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

namespace taper::rt {

enum class Device : std::uint8_t { Cpu, Cuda };

constexpr std::string_view nameOf(Device device) { return device == Device::Cpu ? "cpu" : "cuda:0"; }

// Until this is set no tensor is on a GPU, so operators need not look at their operands' devices.
inline std::atomic<bool> isGpuInUse = false;

// While one lives, operators on this thread make their results on its device.
class DeviceScope {
 public:
  explicit DeviceScope(Device device) : outer_(std::exchange(innermost, device)) {
    if (device != Device::Cpu && !isGpuInUse.load(std::memory_order_relaxed)) isGpuInUse = true;
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() { innermost = outer_; }

  static Device current() { return innermost; }

 private:
  static inline thread_local Device innermost = Device::Cpu;

  Device outer_;
};

}  // namespace taper::rt
