#include "runtime/cpu/fourier.h"

#include <bit>
#include <deque>
#include <kissfft/kissfft.hh>
#include <numbers>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using Int = std::int64_t;
using Number = std::complex<double>;

constexpr Int kGrain = 8192;
constexpr Int kLargestDirectFactor = 61;
constexpr std::size_t kMostPlans = 8;

bool hasLargeFactor(Int length) {
  for (Int factor = 2; factor <= kLargestDirectFactor; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length > 1;
}

// A forward transform of one length. KissFFT takes quadratic time over a prime factor, so a length that has a large
// one is done by Bluestein's method, as a convolution of a length that is a power of two.
class Plan {
 public:
  explicit Plan(Int count)
      : length(count),
        size_(hasLargeFactor(count) ? static_cast<Int>(std::bit_ceil<std::uint64_t>(2 * count - 1)) : count),
        fft_(size_, false) {
    if (size_ == length) return;
    first_.resize(size_);
    second_.resize(size_);
    filter_.resize(size_);
    for (Int at = 0; at < length; ++at) {
      chirp_.push_back(std::polar(
          1.0, -std::numbers::pi * static_cast<double>(at * at % (2 * length)) / static_cast<double>(length)));
      first_[at] = first_[(size_ - at) % size_] = std::conj(chirp_.back()) / static_cast<double>(size_);
    }
    fft_.transform(first_.data(), filter_.data());
  }

  void run(const Number* from, Number* to) {
    if (length == 1) return void(*to = *from);
    if (size_ == length) return fft_.transform(from, to);
    for (Int at = 0; at < size_; ++at) first_[at] = at < length ? from[at] * chirp_[at] : 0;
    fft_.transform(first_.data(), second_.data());
    for (Int at = 0; at < size_; ++at) first_[at] = std::conj(second_[at] * filter_[at]);
    fft_.transform(first_.data(), second_.data());
    for (Int at = 0; at < length; ++at) to[at] = std::conj(second_[at]) * chirp_[at];
  }

  Int length;

 private:
  Int size_;
  kissfft<double> fft_;
  std::vector<Number> chirp_;
  std::vector<Number> filter_;
  std::vector<Number> first_;
  std::vector<Number> second_;
};

Plan& planFor(Int length) {
  thread_local std::deque<Plan> plans;
  const auto found = std::ranges::find(plans, length, &Plan::length);
  if (found != plans.end()) return *found;
  if (plans.size() == kMostPlans) plans.pop_front();
  return plans.emplace_back(length);
}

// The inverse of a transform is the conjugate of the transform of the conjugate.
template <typename In, typename Out>
void transformRows(const In* from, Out* to, Int rows, Int length, Int kept, bool isInverse) {
  Plan& plan = planFor(length);
  std::vector<Number> input(length);
  std::vector<Number> output(length);
  for (Int row = 0; row < rows; ++row, from += length, to += kept) {
    for (Int at = 0; at < length; ++at) input[at] = isInverse ? std::conj(Number(from[at])) : Number(from[at]);
    plan.run(input.data(), output.data());
    if (std::is_floating_point_v<In>) output[0].imag(0);
    if (std::is_floating_point_v<In> && length % 2 == 0) output[length / 2].imag(0);
    // Adding zero keeps a conjugate from printing as -0.
    for (Int at = 0; at < kept; ++at) to[at] = Out(isInverse ? std::conj(output[at]) + Number() : output[at]);
  }
}

template <typename In, typename Out>
void transform(const Tensor& input, const Tensor& output, bool isInverse) {
  const Int length = input.layout.sizes[input.rank() - 1];
  const Int kept = output.layout.sizes[input.rank() - 1];
  parallelFor(input.layout.count() / length, kGrain / length + 1, [&](Int begin, Int end) {
    transformRows(input.elements<In>() + begin * length, output.elements<Out>() + begin * kept, end - begin, length,
                  kept, isInverse);
  });
}

}  // namespace

Ref<Tensor> fourier(Tensor& input, bool isInverse) {
  const DType dtype = input.dtype();
  if (dtype < DType::Float32) raise(ErrorKind::RuntimeError, "a Fourier transform does not support {}", nameOf(dtype));
  Dims sizes = input.layout.sizes;
  if (sizes.empty() || sizes[sizes.size() - 1] < 1 || sizes[sizes.size() - 1] > INT32_MAX)
    raise(ErrorKind::RuntimeError, "Invalid number of data points in a tensor of size {}", toString(sizes));
  if (!isComplex(dtype)) sizes[sizes.size() - 1] = sizes[sizes.size() - 1] / 2 + 1;
  Ref<Tensor> output = Tensor::result(Layout::contiguous(promote(dtype, DType::Complex64), sizes));
  if (output->isAbstract() || output->layout.count() == 0) return output;
  const auto run = dtype == DType::Float32     ? transform<float, std::complex<float>>
                   : dtype == DType::Float64   ? transform<double, Number>
                   : dtype == DType::Complex64 ? transform<std::complex<float>, std::complex<float>>
                                               : transform<Number, Number>;
  run(*contiguousAs(input, dtype), *output, isInverse);
  return output;
}

}  // namespace taper::rt
