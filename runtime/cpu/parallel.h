// The one thread pool, which is libgomp's because oneDNN uses that too.
// If a body throws, the others finish, and then the first exception is thrown on the caller's thread.
#pragma once

#include <cstdint>

namespace taper::rt {

int threadCount();
void setThreadCount(std::int64_t count);

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end);
void runInParallel(std::int64_t count, std::int64_t grain, RangeFunction function, const void* context);

// Calls `body(begin, end)` on ranges that cover 0 to `count`: at most one for each thread, and only as many as leave
// each about `grain` items.
template <typename Body>
void parallelFor(std::int64_t count, std::int64_t grain, const Body& body) {
  if (count < 2 * grain) return body(0, count);
  const auto call = [](const void* context, std::int64_t begin, std::int64_t end) {
    (*static_cast<const Body*>(context))(begin, end);
  };
  runInParallel(count, grain, call, &body);
}

using ItemFunction = void (*)(const void* context, std::int64_t worker, std::int64_t item);
void runSharedOut(std::int64_t count, std::int64_t workers, ItemFunction function, const void* context);

// Calls `body(worker, item)` on each of `count` items. A worker does one at a time, so it can have scratch memory of
// its own. It goes through its own run of items in order, and then helps with the ends of the others' runs, since
// cores are seldom equally fast.
template <typename Body>
void shareOut(std::int64_t count, std::int64_t workers, const Body& body) {
  const auto call = [](const void* context, std::int64_t worker, std::int64_t item) {
    (*static_cast<const Body*>(context))(worker, item);
  };
  runSharedOut(count, workers, call, &body);
}

}  // namespace taper::rt
