#include "runtime/cpu/parallel.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "runtime/error.h"

#ifdef TAPER_SANITIZE_THREADS
#include <sanitizer/tsan_interface.h>
#endif

// Declared by hand: clang's -fopenmp would bring in libomp, and with it a second pool.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void GOMP_parallel(void (*function)(void*), void* data, unsigned threads, unsigned flags);
int omp_get_max_threads();
int omp_get_num_threads();
int omp_get_thread_num();
void omp_set_num_threads(int count);
}
// NOLINTEND(readability-identifier-naming)

namespace taper::rt {
namespace {

constexpr std::int64_t kMostThreads = 1024;

// A point where libgomp orders threads. The thread sanitizer cannot see into that library, so it has to be told.
struct Handover {
#ifdef TAPER_SANITIZE_THREADS
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

struct Job {
  std::int64_t count;
  RangeFunction function;
  const void* context;
  Handover start;
  Handover finish;
};

void runShare(void* data) {
  Job& job = *static_cast<Job*>(data);
  job.start.take();
  const std::int64_t threads = omp_get_num_threads();
  const std::int64_t thread = omp_get_thread_num();
  const auto boundary = [&](std::int64_t index) {
    return job.count / threads * index + std::min(index, job.count % threads);
  };
  job.function(job.context, boundary(thread), boundary(thread + 1));
  job.finish.give();
}

// An item is claimed by counting `left` down, so those taken from the front and from the back never meet.
struct alignas(64) Run {
  std::atomic<std::int64_t> left;
  std::atomic<std::int64_t> end;
};

}  // namespace

int threadCount() { return omp_get_max_threads(); }

void setThreadCount(std::int64_t count) {
  if (count < 1) raise(ErrorKind::RuntimeError, "set_num_threads expects a positive integer");
  omp_set_num_threads(static_cast<int>(std::min(count, kMostThreads)));
}

void runInParallel(std::int64_t count, std::int64_t grain, RangeFunction function, const void* context) {
  const std::int64_t threads = std::min<std::int64_t>(threadCount(), count / std::max<std::int64_t>(grain, 1));
  if (threads <= 1) return function(context, 0, count);
  Job job{count, function, context};
  job.start.give();
  GOMP_parallel(runShare, &job, threads, 0);
  job.finish.take();
}

void runSharedOut(std::int64_t count, std::int64_t workers, ItemFunction function, const void* context) {
  for (std::int64_t item = 0; workers <= 1 && item < count; ++item) function(context, 0, item);
  if (workers <= 1) return;
  std::vector<Run> runs(workers);
  const auto startOf = [&](std::int64_t worker) { return count * worker / workers; };
  for (std::int64_t worker = 0; worker < workers; ++worker) {
    runs[worker].left.store(startOf(worker + 1) - startOf(worker), std::memory_order_relaxed);
    runs[worker].end.store(startOf(worker + 1), std::memory_order_relaxed);
  }
  parallelFor(workers, 1, [&](std::int64_t worker, std::int64_t /*end*/) {
    for (std::int64_t item = startOf(worker); runs[worker].left-- > 0; ++item) function(context, worker, item);
    for (std::int64_t step = 1; step < workers; ++step) {
      Run& other = runs[(worker + step) % workers];
      while (other.left-- > 0) function(context, worker, --other.end);
    }
  });
}

}  // namespace taper::rt
