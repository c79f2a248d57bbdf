#include "runtime/cpu/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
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
int omp_in_parallel();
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
  std::atomic_flag hasFailed;
  std::exception_ptr failure;
};

void runShare(void* data) {
  Job& job = *static_cast<Job*>(data);
  job.start.take();
  const std::int64_t threads = omp_get_num_threads();
  const std::int64_t thread = omp_get_thread_num();
  const auto boundary = [&](std::int64_t index) {
    return job.count / threads * index + std::min(index, job.count % threads);
  };
  try {
    job.function(job.context, boundary(thread), boundary(thread + 1));
  } catch (...) {
    if (!job.hasFailed.test_and_set()) job.failure = std::current_exception();
  }
  job.finish.give();
}

// How many of so many more threads can exist at once.
std::int64_t tryStarting(std::int64_t count) {
  std::mutex gate;
  std::vector<std::jthread> started;
  const std::scoped_lock closed(gate);  // Opens before they are joined.
  try {
    while (std::ssize(started) < count) started.emplace_back([&gate] { const std::scoped_lock passing(gate); });
  } catch (const std::system_error&) {
    return std::ssize(started);
  }
  return count;
}

// libgomp ends the process if it cannot start a thread, so the pool is held to those that are known to start.
std::int64_t affordable(std::int64_t threads) {
  thread_local std::int64_t proven = 1;
  if (threads <= proven) return threads;
  proven += tryStarting(threads - proven);
  if (proven < threads) setThreadCount(proven);
  return proven;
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
  const std::int64_t wanted = std::min<std::int64_t>(threadCount(), count / std::max<std::int64_t>(grain, 1));
  const std::int64_t threads = omp_in_parallel() != 0 ? 1 : affordable(wanted);
  if (threads <= 1) return function(context, 0, count);
  Job job{count, function, context};
  job.start.give();
  GOMP_parallel(runShare, &job, threads, 0);
  job.finish.take();
  if (job.failure) std::rethrow_exception(job.failure);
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
