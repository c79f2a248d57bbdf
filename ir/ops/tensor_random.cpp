// The operators that draw from a random stream. A stream operand is None for the thread's default one.
#include <functional>
#include <numeric>

#include "ir/bind.h"
#include "ir/elementary.h"
#include "ir/ops/groups.h"
#include "runtime/bytes.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/isa.h"
#include "runtime/cuda/random.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/tensor/random.h"

namespace taper::ir {
namespace {

using rt::DType;
using rt::RandomStream;
using rt::Tensor;
using rt::Value;

constexpr Int kBatch = 16;            // PyTorch makes normal numbers in batches of this many, if there are as many.
constexpr Int kChunk = 312 * kBatch;  // Stays in the cache between the steps.
constexpr std::uint64_t kFirstSeed = 67280421310721;

enum class Distribution : std::uint8_t { Gamma, Poisson, Binomial, Normal };

struct OwnStream final : rt::Extension {
  explicit OwnStream(const RandomStream& start) : stream(start) {}
  Value copy() override { return rt::Ref<OwnStream>::adopt(new OwnStream(stream)); }

  RandomStream stream;
};

RandomStream& streamOf(const Value& operand) {
  if (operand.is(rt::Tag::None)) return RandomStream::current();
  auto* own = operand.is(rt::Tag::Native) ? dynamic_cast<OwnStream*>(&operand.as<rt::Extension>()) : nullptr;
  if (!own) rt::raise(rt::ErrorKind::TypeError, "expected a generator, but got {}", rt::typeName(operand));
  return own->stream;
}

// Calls `fill(elements, count)` on the tensor's own elements in memory order, or on some of type T to copy there. For a
// tensor on the GPU, it calls `fillOnGpu()`.
template <typename T, typename Fill>
void overwrite(Tensor& target, const std::function<void()>& fillOnGpu, const Fill& fill) {
  rt::beginWrite(target, Value::ofObject(target));
  if (rt::AbstractScope::isActive()) return;
  if (target.isOnGpu()) return fillOnGpu();
  const rt::Layout& layout = target.layout;
  if (layout.dtype == lanes::kDType<T> && layout.isDense()) return fill(target.elements<T>(), layout.count());
  const rt::Ref<Tensor> drawn = Tensor::allocate(
      rt::Layout::dense(lanes::kDType<T>, layout.sizes, rt::memoryOrder(layout.sizes, {&layout.strides, 1})));
  fill(drawn->elements<T>(), layout.count());
  rt::copyElements(drawn, target);
}

template <typename Fill>
void overwriteFloats(Tensor& target, const std::function<void()>& fillOnGpu, const Fill& fill) {
  if (!rt::isFloating(target.dtype()))
    rt::raise(rt::ErrorKind::NotImplementedError, "random floats are not implemented for {}",
              rt::nameOf(target.dtype()));
  target.dtype() == DType::Float64 ? overwrite<double>(target, fillOnGpu, fill)
                                   : overwrite<float>(target, fillOnGpu, fill);
}

template <typename T>
void fillUniform(RandomStream& stream, T* numbers, Int count, T low, T high) {
  for (Int first = 0; first < count; first += kChunk) {
    const std::span chunk(numbers + first, std::min(kChunk, count - first));
    stream.fill(chunk);
    for (T& number : chunk) number = number * (high - low) + low;
  }
}

// Box and Muller's transform, pairing each number of the first half of a batch with one of the second.
template <typename T>
[[gnu::always_inline]] inline void makeNormal(T* numbers, Int count, T mean, T deviation) {
  for (auto* batch = reinterpret_cast<lanes::Lane<T>*>(numbers); count > 0; count -= kBatch, batch += kBatch) {
#pragma GCC unroll 1
    for (Int at = 0; at < kBatch / 2; ++at) {
      const auto radius = sqrt(-2 * log(1 - batch[at]));
      const auto angle = 2 * std::numbers::pi * batch[at + kBatch / 2];
      if constexpr (std::is_same_v<T, float>) {
        batch[at] = radius * lanes::nearSine(angle, 1) * deviation + mean;
        batch[at + kBatch / 2] = radius * lanes::nearSine(angle, 0) * deviation + mean;
      } else {
        batch[at] = radius * cos(angle) * deviation + mean;
        batch[at + kBatch / 2] = radius * sin(angle) * deviation + mean;
      }
    }
  }
}

template <typename T>
TAPER_WIDE_VECTORS [[gnu::flatten]] void makeNormalWidely(T* numbers, Int count, T mean, T deviation) {
  makeNormal(numbers, count, mean, deviation);
}

// After a partial batch the last sixteen are made afresh, and its own numbers may first be drawn and dropped.
template <typename T>
void fillNormal(RandomStream& stream, T* numbers, Int count, T mean, T deviation, bool dropsPartial) {
  const auto draw = [&](Int first, Int length) {
    stream.fill(std::span(numbers + first, length));
    (rt::hasWideVectors() ? makeNormalWidely<T> : makeNormal<T>)(numbers + first, length, mean, deviation);
  };
  const Int whole = count / kBatch * kBatch;
  for (Int first = 0; first < whole; first += kChunk) draw(first, std::min(kChunk, whole - first));
  if (dropsPartial) stream.fill(std::span(numbers + whole, count - whole));
  if (whole < count) draw(count - kBatch, kBatch);
}

void drawNormal(Tensor& target, RandomStream& stream, double mean, double deviation) {
  const auto onGpu = [&] { rt::cuda::drawNormal(target, stream.onGpu(), mean, deviation); };
  overwriteFloats(target, onGpu, [&]<typename T>(T* numbers, Int count) {
    if (count >= kBatch && target.layout.isContiguous())
      return fillNormal<T>(stream, numbers, count, mean, deviation, rt::sizeOf(target.dtype()) > 2);
    std::generate_n(numbers, count, [&] { return static_cast<T>(stream.nextNormal() * deviation + mean); });
  });
}

// Each element of `target` is the first parameter of its own distribution, and `others` has the second.
void drawEach(Tensor& target, RandomStream& stream, Distribution distribution, const Value& others) {
  if (rt::AbstractScope::isActive()) return;
  const rt::Ref<Tensor> firsts = rt::contiguousAs(target, DType::Float64);
  const rt::Ref<Tensor> seconds = Tensor::allocate(firsts->layout);
  rt::copyElements(others, *seconds);
  rt::beginWrite(target, others);
  for (Int at = 0; at < target.layout.count(); ++at) {
    double& first = firsts->elements<double>()[at];
    const double second = seconds->elements<double>()[at];
    first = distribution == Distribution::Gamma      ? stream.nextGamma(first)
            : distribution == Distribution::Poisson  ? stream.nextPoisson(first)
            : distribution == Distribution::Binomial ? stream.nextBinomial(first, second)
                                                     : first + second * stream.nextNormal();
  }
  if (firsts.get() != &target) rt::copyElements(firsts, target);
}

void addStreamOps(Registry& ops) {
  define(ops, "random.stream() -> Any", kRandom | kAllocates,
         [] { return rt::Ref<OwnStream>::adopt(new OwnStream(RandomStream(kFirstSeed))); });
  define(ops, "random.unpredictable() -> int", kWorld, [] { return RandomStream::unpredictableSeed(); });
  define(ops, "random.seed(stream: object, seed: int) -> None", kRaises | kRandom,
         [](const Value& stream, Int seed) { streamOf(stream) = RandomStream(seed); });
  define(ops, "random.initial_seed(stream: object) -> int", kRaises | kRandom,
         [](const Value& stream) { return streamOf(stream).seed(); });
  define(ops, "random.gpu_state(stream: object) -> tuple[int, ...]", kRaises | kRandom, [](const Value& stream) {
    const auto [seed, draws] = streamOf(stream).onGpu();
    return rt::Tuple::ofInts(std::array{static_cast<Int>(seed), static_cast<Int>(draws)});
  });
  define(
      ops, "random.restore_gpu(stream: object, seed: int, draws: int) -> None", kRaises | kRandom,
      [](const Value& stream, std::uint64_t seed, std::uint64_t draws) { streamOf(stream).onGpu() = {seed, draws}; });
  define(ops, "random.state(stream: object) -> bytes", kRaises | kRandom,
         [](const Value& stream) { return rt::Bytes::make(streamOf(stream).state()); });
  define(ops, "random.restore(stream: object, state: bytes) -> None", kRaises | kRandom,
         [](const Value& stream, rt::Bytes& state) { streamOf(stream).restore(state.data); });
}

}  // namespace

void addRandomOps(Registry& ops) {
  constexpr Effects kFills = kRaises | kWrites | kRandom;
  addStreamOps(ops);
  define(ops, "random.uniform(target: Tensor, stream: object, low: float, high: float) -> None", kFills,
         [](Tensor& target, const Value& stream, double low, double high) {
           const auto onGpu = [&] { rt::cuda::drawUniform(target, streamOf(stream).onGpu(), low, high); };
           overwriteFloats(target, onGpu, [&]<typename T>(T* numbers, Int count) {
             fillUniform<T>(streamOf(stream), numbers, count, low, high);
           });
         });
  define(ops, "random.normal(target: Tensor, stream: object, mean: float, deviation: float) -> None", kFills,
         [](Tensor& target, const Value& stream, double mean, double deviation) {
           drawNormal(target, streamOf(stream), mean, deviation);
         });
  // From `low` to `last`, which is included. If `narrow`, each takes one word whatever the range.
  define(
      ops, "random.integers(target: Tensor, stream: object, low: int, last: int, narrow: bool) -> None", kFills,
      [](Tensor& target, const Value& operand, std::uint64_t low, std::uint64_t last, bool isNarrow) {
        RandomStream& stream = streamOf(operand);
        const std::uint64_t range = last - low + 1;
        const auto onGpu = [&] { rt::cuda::drawIntegers(target, stream.onGpu(), low, range); };
        overwrite<Int>(target, onGpu, [&](Int* numbers, Int count) {
          std::generate_n(numbers, count, [&] {
            return static_cast<Int>((isNarrow && range != 0 ? stream.next32() % range : stream.nextBelow(range)) + low);
          });
        });
      });
  define(ops, "random.permutation(target: Tensor, stream: object) -> None", kFills,
         [](Tensor& target, const Value& operand) {
           RandomStream& stream = streamOf(operand);
           const auto onGpu = [&] { rt::cuda::drawPermutation(target, stream.onGpu()); };
           overwrite<Int>(target, onGpu, [&](Int* numbers, Int count) {
             std::iota(numbers, numbers + count, Int{0});
             for (Int at = 0; at + 1 < count; ++at)
               std::swap(numbers[at], numbers[at + stream.next32() % (count - at)]);
           });
         });
  define(ops, "random.each(target: Tensor, stream: object, distribution: int, others: Tensor | float) -> None",
         kFills | kReads, [](Tensor& target, const Value& stream, Int distribution, const Value& others) {
           drawEach(target, streamOf(stream), choice(distribution, Distribution::Normal), others);
         });
}

}  // namespace taper::ir
