// `machine-limits THREADS [BYTES...]` prints the float32 operations per second that this machine peaks at, and then
// the bytes per second that it can move through a working set of each size. Each is the best of several tries.
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
using Vector = __m512;
void stream(Vector& to, Vector value) { _mm512_stream_ps(reinterpret_cast<float*>(&to), value); }
#elif defined(__AVX__)
using Vector = __m256;
void stream(Vector& to, Vector value) { _mm256_stream_ps(reinterpret_cast<float*>(&to), value); }
#else
using Vector = __m128;
void stream(Vector& to, Vector value) { _mm_stream_ps(reinterpret_cast<float*>(&to), value); }
#endif

using Clock = std::chrono::steady_clock;

constexpr int kTries = 9;
constexpr double kLanes = static_cast<double>(sizeof(Vector)) / sizeof(float);

// Keeps a value that nothing reads from being optimised away.
void keep(Vector value) { asm volatile("" : : "v"(value) : "memory"); }

// Every thread calls `work(thread)` at once.
template <typename Work>
double leastSeconds(int threads, const Work& work) {
  std::vector<Clock::time_point> marks;
  marks.reserve(kTries + 1);
  std::barrier finished(threads, [&]() noexcept { marks.push_back(Clock::now()); });
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    workers.emplace_back([&, thread] {
      for (int attempt = 0; attempt <= kTries; ++attempt) {
        work(thread);
        finished.arrive_and_wait();
      }
    });
  }
  workers.clear();
  Clock::duration least = Clock::duration::max();
  for (std::size_t mark = 1; mark < marks.size(); ++mark) least = std::min(least, marks[mark] - marks[mark - 1]);
  return std::chrono::duration<double>(least).count();
}

double arithmeticPeak(int threads) {
  constexpr int kChains = 12;  // Enough to hide the latency of two multiply-add units.
  constexpr int kSteps = 10'000'000;
  const double seconds = leastSeconds(threads, [](int thread) {
    const Vector factor = Vector{} + 1 / static_cast<float>(thread + 3);
    Vector sums[kChains];
    for (int chain = 0; chain < kChains; ++chain) sums[chain] = factor + static_cast<float>(chain);
    for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (Vector& sum : sums) sum = sum * factor + factor;
    }
    for (const Vector sum : sums) keep(sum);
  });
  return 2 * kLanes * kChains * kSteps * threads / seconds;
}

// Passes over four equal arrays at once. The first `kWritten` of them are written, and the others read.
template <int kWritten, bool kStreams>
void sweep(Vector* data, std::size_t length) {
  for (std::size_t index = 0; index < length; ++index) {
    Vector sum{};
    for (int array = kWritten; array < 4; ++array) sum += data[array * length + index];
    for (int array = 0; array < kWritten; ++array) {
      if constexpr (kStreams) {
        stream(data[array * length + index], sum);
      } else {
        data[array * length + index] = sum;
      }
    }
    keep(sum);
  }
}

double bandwidth(int threads, double bytes) {
  constexpr double kBytesInATry = 4e8;
  struct Cell {
    Vector vector;
  };
  // An odd length keeps the arrays from competing for the same sets of the cache.
  const std::size_t length = static_cast<std::size_t>(bytes / threads / 4 / sizeof(Vector)) | 1U;
  std::vector<Cell> cells(4 * length * threads);
  const auto size = static_cast<double>(cells.size() * sizeof(Cell));
  const int passes = static_cast<int>(kBytesInATry / size) + 1;
  double best = 0;
  for (const auto way : {sweep<0, false>, sweep<1, false>, sweep<1, true>, sweep<2, false>, sweep<2, true>}) {
    const double seconds = leastSeconds(threads, [&](int thread) {
      for (int pass = 0; pass < passes; ++pass) way(&cells[4 * length * thread].vector, length);
    });
    best = std::max(best, size * passes / seconds);
  }
  return best;
}

}  // namespace

int main(int count, char** arguments) {
  const int threads = count > 1 ? std::atoi(arguments[1]) : 0;
  if (threads < 1) {
    std::fputs("usage: machine-limits THREADS [BYTES...]\n", stderr);
    return 2;
  }
  std::printf("%g\n", arithmeticPeak(threads));
  for (int index = 2; index < count; ++index)
    std::printf("%g\n", bandwidth(threads, std::max(std::atof(arguments[index]), 0.0)));
  return 0;
}
