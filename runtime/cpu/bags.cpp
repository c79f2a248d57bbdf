#include "runtime/cpu/bags.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/isa.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/indexing.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using Int = std::int64_t;

constexpr Int kGrain = 16384;
constexpr Int kCacheLine = 64;
constexpr Int kLinesAhead = 32;  // A large table is not in the cache, so many rows are asked for at once.

struct Job {
  const Tensor& table;
  const Tensor& out;
  std::span<const Int> indices;
  std::span<const Int> offsets;
  const Tensor* weights;
  Int padding;
  Pooling pooling;
};

template <typename T, typename Sum>
[[gnu::always_inline]] inline void poolBags(const Job& job, Int begin, Int end) {
  const Int width = job.table.layout.sizes[1];
  const Int stride = job.table.layout.strides[0];
  const Int rowBytes = std::min<Int>(width * sizeof(T), kLinesAhead * kCacheLine / 2);
  const Int ahead = kLinesAhead * kCacheLine / std::max(rowBytes, kCacheLine);
  const T* table = job.table.elements<T>();
  const Sum* weights = job.weights ? job.weights->elements<Sum>() : nullptr;
  for (Int bag = begin; bag < end; ++bag) {
    Sum* __restrict sums = job.out.elements<Sum>() + bag * width;
    std::fill_n(sums, width, Sum());
    Int count = 0;
    const Int stop = bag + 1 < std::ssize(job.offsets) ? job.offsets[bag + 1] : std::ssize(job.indices);
    for (Int at = job.offsets[bag]; at < stop; ++at) {
      if (at + ahead < std::ssize(job.indices)) {
        const auto* later = reinterpret_cast<const char*>(table + job.indices[at + ahead] * stride);
        for (Int byte = 0; byte < rowBytes; byte += kCacheLine) __builtin_prefetch(later + byte);
        __builtin_prefetch(later + rowBytes - 1);
      }
      if (job.indices[at] == job.padding) continue;
      const T* __restrict row = table + job.indices[at] * stride;
      if (job.pooling == Pooling::Maximum && count > 0) {
        for (Int column = 0; column < width; ++column) sums[column] = std::max(sums[column], convert<Sum>(row[column]));
      } else {
        const Sum weight = weights ? weights[at] : 1;
        for (Int column = 0; column < width; ++column) sums[column] += weight * convert<Sum>(row[column]);
      }
      ++count;
    }
    for (Int column = 0; job.pooling == Pooling::Mean && count > 1 && column < width; ++column)
      sums[column] /= static_cast<Sum>(count);
  }
}

template <typename T, typename Sum>
void poolNarrowly(const Job& job, Int begin, Int end) {
  poolBags<T, Sum>(job, begin, end);
}

TAPER_WIDE_VECTORS void poolWidely(const Job& job, Int begin, Int end) { poolBags<float, float>(job, begin, end); }

void checkPlaces(const Job& job) {
  const auto rows = static_cast<std::uint64_t>(job.table.layout.sizes[0]);
  const auto outside =
      std::ranges::find_if(job.indices, [&](Int index) { return static_cast<std::uint64_t>(index) >= rows; });
  if (outside != job.indices.end())
    raise(ErrorKind::RuntimeError, "the index {} is outside a table of {} rows", *outside, rows);
  if (!job.offsets.empty() && (job.offsets.front() != 0 || job.offsets.back() > std::ssize(job.indices) ||
                               !std::ranges::is_sorted(job.offsets)))
    raise(ErrorKind::RuntimeError, "the offsets must rise from 0 to at most {}, the number of indices",
          job.indices.size());
}

bool isIndexVector(const Tensor& tensor) {
  return tensor.rank() == 1 && (tensor.dtype() == DType::Int64 || tensor.dtype() == DType::Int32);
}

std::span<const Int> numbersOf(const Ref<Tensor>& tensor) {
  return {tensor->elements<Int>(), static_cast<std::size_t>(tensor->layout.count())};
}

}  // namespace

Ref<Tensor> poolRows(Tensor& table, const Bags& bags, Pooling pooling) {
  const DType dtype = table.dtype();
  if (table.rank() != 2 || !isFloating(dtype))
    raise(ErrorKind::RuntimeError, "the table must be a floating point matrix");
  if (!isIndexVector(bags.indices) || !isIndexVector(bags.offsets))
    raise(ErrorKind::RuntimeError, "the indices and offsets must be vectors of int64 or int32");
  if (bags.weights && (bags.weights->dtype() != dtype || !(bags.weights->layout.sizes == bags.indices.layout.sizes)))
    raise(ErrorKind::RuntimeError, "per_sample_weights must have the table's dtype and the indices' size");
  const Int count = bags.offsets.layout.count() - (bags.hasEnd ? 1 : 0);
  if (count < 0) raise(ErrorKind::RuntimeError, "include_last_offset needs at least one offset");
  const Int width = table.layout.sizes[1];
  Ref<Tensor> out = Tensor::result(Layout::contiguous(computeType(dtype), {count, width}));
  if (out->isAbstract() || out->layout.count() == 0) return out;
  if (table.isOnGpu()) return cuda::poolRows(table, bags, pooling, *out), out;

  const Ref<Tensor> rows = table.layout.strides[1] == 1 ? Ref<Tensor>(table) : contiguousAs(table, dtype);
  const Ref<Tensor> indices = contiguousAs(bags.indices, DType::Int64);
  const Ref<Tensor> offsets = contiguousAs(bags.offsets, DType::Int64);
  const Ref<Tensor> weights = bags.weights ? contiguousAs(*bags.weights, out->dtype()) : Ref<Tensor>();
  const Job job{*rows, *out, numbersOf(indices), numbersOf(offsets), weights.get(), bags.padding, pooling};
  checkPlaces(job);
  const auto run = dtype == DType::Float16    ? poolNarrowly<Float16, float>
                   : dtype == DType::BFloat16 ? poolNarrowly<BFloat16, float>
                   : dtype == DType::Float64  ? poolNarrowly<double, double>
                   : hasWideVectors()         ? poolWidely
                                              : poolNarrowly<float, float>;
  parallelFor(count, kGrain * count / (std::ssize(job.indices) * width + 1) + 1,
              [&](Int begin, Int end) { run(job, begin, end); });
  return out;
}

}  // namespace taper::rt
