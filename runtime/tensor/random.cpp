#include "runtime/tensor/random.h"

#include <cstring>
#include <numbers>
#include <random>

#include <algorithm>
#include "runtime/cpu/isa.h"
#include "runtime/error.h"
#include "runtime/special.h"

namespace taper::rt {
namespace {

using Word = std::uint32_t;

constexpr std::size_t kSize = std::mt19937::state_size;
constexpr std::size_t kShift = std::mt19937::shift_size;

struct SavedState {
  std::uint64_t seed;
  std::int32_t left;  // One more than the words that are still unused.
  std::int32_t isSeeded;
  std::uint64_t next;
  std::array<std::uint64_t, kSize> words;
  std::array<double, 3> normal;  // The spare one is in the middle.
  std::int64_t hasNormal;
  std::int64_t unused;
};

[[gnu::always_inline]] inline Word tempered(Word word) {
  word ^= word >> 11U;
  word ^= word << 7U & 0x9D2C5680U;
  word ^= word << 15U & 0xEFC60000U;
  return word ^ word >> 18U;
}

[[gnu::always_inline]] inline float fraction(Word word) {
  return static_cast<float>(static_cast<std::int32_t>(word & 0xFFFFFFU)) * 0x1p-24F;
}

[[gnu::always_inline]] inline void twistWords(Word* words) {
  const auto mixed = [](Word word, Word after) {
    return ((word & 0x80000000U) | (after & 0x7FFFFFFFU)) >> 1U ^ (-(after & 1U) & 0x9908B0DFU);
  };
  for (std::size_t at = 0; at < kSize - kShift; ++at) words[at] = words[at + kShift] ^ mixed(words[at], words[at + 1]);
  for (std::size_t at = kSize - kShift; at < kSize - 1; ++at)
    words[at] = words[at + kShift - kSize] ^ mixed(words[at], words[at + 1]);
  words[kSize - 1] = words[kShift - 1] ^ mixed(words[kSize - 1], words[0]);
}

// Building a model draws tens of millions of numbers, so whole states of them are made with vectors.
TAPER_WIDE_VECTORS void drawWholeStates(Word* words, float* __restrict numbers, std::size_t states) {
  for (; states > 0; --states, numbers += kSize) {
    twistWords(words);
    for (std::size_t at = 0; at < kSize; ++at) numbers[at] = fraction(tempered(words[at]));
  }
}

// The transformed rejection of Hörmann, which the Poisson and binomial distributions share.
struct Hat {
  double a;
  double b;
  double centre;
  double scale;
  double surelyBelow;
};

template <typename LogDensity>
double drawUnder(RandomStream& stream, const Hat& hat, double most, const LogDensity& logDensity) {
  for (;;) {
    const double u = stream.nextDouble() - 0.5;
    const double v = stream.nextDouble();
    const double edge = 0.5 - std::abs(u);
    const double k = std::floor((2 * hat.a / edge + hat.b) * u + hat.centre);
    if (k < 0 || k > most) continue;
    if (edge >= 0.07 && v <= hat.surelyBelow) return k;
    if (std::log(v * hat.scale / (hat.a / (edge * edge) + hat.b)) <= logDensity(k)) return k;
  }
}

}  // namespace

std::unique_ptr<RandomStream>& RandomStream::ofThread() {
  thread_local std::unique_ptr<RandomStream> stream;
  return stream;
}

RandomStream& RandomStream::current() {
  std::unique_ptr<RandomStream>& stream = ofThread();
  if (!stream) stream = std::make_unique<RandomStream>(unpredictableSeed());
  return *stream;
}

std::uint64_t RandomStream::unpredictableSeed() {
  std::random_device device;
  return std::uint64_t{device() >> 1U} << 32U | device();
}

RandomStream::RandomStream(std::uint64_t seed) : seed_(seed) {
  words_[0] = static_cast<Word>(seed);
  for (Word at = 1; at < kWords; ++at) words_[at] = 1812433253U * (words_[at - 1] ^ words_[at - 1] >> 30U) + at;
}

std::string RandomStream::state() const {
  SavedState saved{
      seed_, static_cast<std::int32_t>(kWords + 1 - next_), 1, next_, {}, {0, spareNormal_, 0}, hasSpareNormal_ ? 1 : 0,
      0};
  std::ranges::copy(words_, saved.words.begin());
  return {reinterpret_cast<const char*>(&saved), sizeof saved};
}

void RandomStream::restore(std::string_view state) {
  SavedState saved{};
  if (state.size() == sizeof saved) std::memcpy(&saved, state.data(), sizeof saved);
  if (saved.isSeeded == 0 || saved.left < 1 || saved.left > std::ssize(words_) + 1)
    raise(ErrorKind::RuntimeError, "this is not the state of a random generator");
  seed_ = saved.seed;
  next_ = kWords + 1 - saved.left;
  std::ranges::transform(saved.words, words_.begin(), [](std::uint64_t word) { return static_cast<Word>(word); });
  hasSpareNormal_ = static_cast<Word>(saved.hasNormal) != 0;
  spareNormal_ = saved.normal[1];
}

void RandomStream::twist() {
  twistWords(words_.data());
  next_ = 0;
}

Word RandomStream::next32() {
  if (next_ == kWords) twist();
  return tempered(words_[next_++]);
}

std::uint64_t RandomStream::next64() {
  const std::uint64_t high = next32();
  return high << 32U | next32();
}

std::uint64_t RandomStream::nextBelow(std::uint64_t range) {
  return range == 0 ? next64() : (range >= 1U << 28U ? next64() : next32()) % range;
}

double RandomStream::nextDouble() { return static_cast<double>(next64() & ((std::uint64_t{1} << 53U) - 1)) * 0x1p-53; }

void RandomStream::fill(std::span<float> numbers) {
  for (std::size_t at = 0; at < numbers.size();) {
    if (next_ == kWords && numbers.size() - at >= kWords && hasWideVectors()) {
      const std::size_t states = (numbers.size() - at) / kWords;
      drawWholeStates(words_.data(), &numbers[at], states);
      at += states * kWords;
      continue;
    }
    if (next_ == kWords) twist();
    const std::size_t count = std::min(kWords - next_, numbers.size() - at);
    std::transform(&words_[next_], &words_[next_] + count, &numbers[at],
                   [](Word word) { return fraction(tempered(word)); });
    next_ += count;
    at += count;
  }
}

void RandomStream::fill(std::span<double> numbers) {
  for (double& number : numbers) number = nextDouble();
}

double RandomStream::nextNormal() {
  if (std::exchange(hasSpareNormal_, false)) return spareNormal_;
  const double angle = 2 * std::numbers::pi * nextDouble();
  const double radius = std::sqrt(-2 * std::log1p(-nextDouble()));
  hasSpareNormal_ = true;
  spareNormal_ = radius * std::sin(angle);
  return radius * std::cos(angle);
}

// The method of Marsaglia and Tsang.
double RandomStream::nextGamma(double shape) {
  if (!(shape > 0) || std::isinf(shape)) return shape < 0 ? std::nan("") : shape;
  if (shape < 1) {
    const double scale = std::pow(1 - nextDouble(), 1 / shape);
    return scale * nextGamma(shape + 1);
  }
  const double d = shape - 1.0 / 3;
  for (;;) {
    const double x = nextNormal();
    const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
    if (v <= 0) continue;
    const double u = 1 - nextDouble();
    if (u < 1 - 0.0331 * x * x * x * x || std::log(u) < x * x / 2 + d * (1 - v + std::log(v))) return d * v;
  }
}

double RandomStream::nextPoisson(double rate) {
  if (!(rate >= 0)) raise(ErrorKind::RuntimeError, "invalid Poisson rate, expected rate to be non-negative");
  if (rate == 0 || std::isinf(rate)) return rate;
  if (rate < 10) {
    double count = 0;
    for (double product = nextDouble(); product > std::exp(-rate); product *= nextDouble()) ++count;
    return count;
  }
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const Hat hat{-0.059 + 0.02483 * b, b, rate + 0.43, 1.1239 + 1.1328 / (b - 3.4), 0.9277 - 3.6224 / (b - 2)};
  return drawUnder(*this, hat, std::numeric_limits<double>::max(),
                   [&](double k) { return k * std::log(rate) - rate - logGamma(k + 1); });
}

double RandomStream::nextBinomial(double trials, double chance) {
  if (trials <= 0 || chance <= 0) return 0;
  if (chance >= 1 || std::isinf(trials)) return trials;
  if (std::isnan(trials + chance)) return std::nan("");
  if (chance > 0.5) return trials - nextBinomial(trials, 1 - chance);
  if (trials * chance < 10) {
    const auto gap = [&] { return std::ceil(std::log(nextDouble()) / std::log1p(-chance)); };
    double successes = 0;
    for (double used = gap(); used <= trials; used += gap()) ++successes;
    return successes;
  }
  const double spread = std::sqrt(trials * chance * (1 - chance));
  const double b = 1.15 + 2.53 * spread;
  const Hat hat{-0.0873 + 0.0248 * b + 0.01 * chance, b, trials * chance + 0.5, (2.83 + 5.1 / b) * spread,
                0.92 - 4.2 / b};
  const auto weight = [&](double k) {
    return k * std::log(chance / (1 - chance)) - logGamma(k + 1) - logGamma(trials - k + 1);
  };
  const double peak = weight(std::floor((trials + 1) * chance));
  return drawUnder(*this, hat, trials, [&](double k) { return weight(k) - peak; });
}

}  // namespace taper::rt
