// The one thread pool, which is libgomp's because oneDNN uses that too.
#pragma once

#include <cstdint>

namespace taper::rt {

int threadCount();
void setThreadCount(std::int64_t count);

using RangeFunction = void (*)(const void* context, std::int64_t begin, std::int64_t end);
void runInParallel(std::int64_t count, std::int64_t grain, RangeFunction function, const void* context);

// Calls `body(begin, end)`, which must not throw, on ranges that cover 0 to `count`: at most one for each thread, and
// only as many as leave each about `grain` items.
template <typename Body>
void parallelFor(std::int64_t count, std::int64_t grain, const Body& body) {
  if (count < 2 * grain) return body(0, count);
  const auto call = [](const void* context, std::int64_t begin, std::int64_t end) {
    (*static_cast<const Body*>(context))(begin, end);
  };
  runInParallel(count, grain, call, &body);
}

// Calls `body(share, item)` on each of `count` items. They are divided into `shares` runs, and the items of one run
// are never worked on at the same time, so each run can have scratch memory of its own.
template <typename Body>
void shareOut(std::int64_t count, std::int64_t shares, const Body& body) {
  parallelFor(shares, 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t item = count * begin / shares; item < count * end / shares; ++item) body(begin, item);
  });
}

}  // namespace taper::rt
